import type {Failure} from '../model/measurement.ts';

/** That of a command ended by SIGKILL, which the kernel sends when memory runs out. */
const killedCode = 137;

/** As tools print them. A diagnostic that quotes these words starts with a place instead. */
const reports = [
	/^(?:\S+: (?:line \d+: +\d+ )?)?Killed\b/,
	/^[\w+./-]+: (?:fatal |internal compiler )?error: (?:unable to execute command: )?Killed\b/,
	/^[\w+./-]+: error: .*command failed (?:with exit code 137|due to signal 9)\b/,
	/^nvcc error +: .* died (?:due to signal 9|with status 0x89)\b/,
	/^(?:[\w+./-]+|LLVM ERROR|Catastrophic error|ptxas fatal *): out of memory/i,
	/^ptxas fatal *: Memory allocation failure/,
	/^virtual memory exhausted/,
	/^terminate called after throwing an instance of 'std::bad_alloc'/,
	/^[\w+./-]+: (?:fatal )?(?:error: )?[^:]*: Cannot allocate memory$/,
];

export function ranOutOfMemory({output, message, exitCode}: Failure): boolean {
	if (exitCode === killedCode) return true;
	// The last line is the command.
	const lines = message.split('\n').slice(0, -1);
	// Before 1.13 ninja gives no exit code, but a compiler that fails by itself says why.
	const isSilent = exitCode === undefined && lines.every(line => line === '');
	if (isSilent) return /\.o(?:bj)?$/.test(output);
	return lines.some(line => reports.some(report => report.test(line)));
}
