import {locate, requireBuild} from '../project/locate.ts';
import {exclusively} from '../write/lock.ts';
import {restoreOverlay} from '../write/restore.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

export const restore: Handler = async (options, _operands, signal) => {
	const build = requireBuild(locate(options));
	const restored = await exclusively(build, () => restoreOverlay(build, signal));
	if (options.json) printJson({restored});
	else print(restored ? 'The original build is back' : 'Nothing to restore');
};
