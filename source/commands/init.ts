import path from 'node:path';
import {initConfig} from '../actions/init.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

export const init: Handler = async (options, _operands, signal) => {
	const file = await initConfig(projectOptions(options), progressOf(signal));
	if (options.json) printJson({path: path.basename(file)});
	else print(`Wrote ${file}`);
};
