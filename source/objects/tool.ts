import {execFile} from 'node:child_process';

export type ToolOptions = {
	cwd?: string;
	env?: Record<string, string>;
	input?: string;
	signal?: AbortSignal;
};

export type ToolResult = {failed: boolean; stdout: string; message: string};

/** Only an interrupt throws. It avoids execa, whose import would slow the build step. */
export function runTool(
	[tool = '', ...words]: string[],
	options: ToolOptions,
): Promise<ToolResult> {
	const {cwd, env, input, signal} = options;
	return new Promise((resolve, reject) => {
		const settings = {cwd, env: {...process.env, ...env}, signal, maxBuffer: Infinity};
		const child = execFile(tool, words, settings, (error, stdout, stderr) => {
			if (signal?.aborted) reject(signal.reason);
			else resolve({failed: error !== null, stdout, message: gistOf(stderr || error?.message)});
		});
		// A tool that ends without reading its input reports that through its exit code.
		child.stdin?.on('error', () => {}).end(input);
	});
}

function gistOf(output = ''): string {
	const lines = output.trim().split('\n');
	return lines.find(line => /error|fatal/i.test(line)) ?? lines[0] ?? '';
}
