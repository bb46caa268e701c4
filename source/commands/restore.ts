import {restoreAll} from '../actions/restore.ts';
import {locate} from '../project/locate.ts';
import {displayPath} from '../support/files.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

export const restore: Handler = async (options, _operands, signal) => {
	const location = locate(options);
	const {restored, files} = await restoreAll(location, signal);
	const names = files.map(file => displayPath(location.root, file));
	if (options.json) printJson({restored, files: names});
	else
		print(
			...names.map(name => `Undid the edit of ${name}`),
			restored ? 'The original build is back' : 'Nothing to restore',
		);
};
