import {constants} from 'node:buffer';
import {execa, type Options} from 'execa';
import {interrupted} from './errors.ts';
import {catchingInterrupts} from './interrupts.ts';
import {missingTool} from './run-sync.ts';

export {interrupted};

export type Ran = {stdout: string; all: string; failed: boolean; exitCode?: number};

/** Runs a tool to its end. Only a missing tool or an interrupt throws. */
export async function run(
	tool: string,
	arguments_: string[],
	options: Pick<Options, 'cwd' | 'env' | 'cancelSignal' | 'shell'> = {},
): Promise<Ran> {
	const start = () =>
		execa(tool, arguments_, {
			...options,
			// A compiler driver leaves its passes running when it is stopped.
			killDescendants: options.cancelSignal !== undefined,
			all: true,
			reject: false,
			stdin: 'ignore',
			maxBuffer: constants.MAX_STRING_LENGTH,
			stripFinalNewline: false,
		});
	const result = await (options.cancelSignal ? catchingInterrupts(start) : start());
	if (options.cancelSignal?.aborted) throw interrupted();
	if (result.code === 'ENOENT' || result.code === 'EACCES') throw missingTool(tool);
	return result;
}

export const lastLines = (text: string, count = 20): string =>
	text.trimEnd().split('\n').slice(-count).join('\n');
