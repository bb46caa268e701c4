import {spawnSync} from 'node:child_process';
import {UserError} from './errors.ts';

export const missingTool = (tool: string): UserError =>
	new UserError(
		`Cannot run ${tool}.`,
		'Install it and put it on PATH, or configure the build directory again.',
	);

/** For short queries. Importing execa would slow every command, and the build step. */
export function runSync(tool: string, arguments_: string[]): string {
	const {error, status, stdout, stderr} = spawnSync(tool, arguments_, {
		encoding: 'utf8',
		maxBuffer: Infinity,
	});
	if (error) throw missingTool(tool);
	if (status !== 0)
		throw new UserError(`${tool} failed: ${stderr.trim()}`, 'Configure the build directory again.');
	return stdout;
}
