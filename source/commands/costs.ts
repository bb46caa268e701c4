import {readCosts} from '../actions/costs.ts';
import {plural} from '../support/text.ts';
import {describeOnly} from '../workspace/account.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, print, printJson} from './output.ts';

type Options = {probe?: boolean; export?: string};

export const costs: Handler<Options> = async (options, _operands, signal) => {
	const request = {...options, ...progressOf(signal)};
	const {table, basis, probed, only} = await readCosts(projectOptions(options), request);
	if (probed !== undefined) note(`Timed ${plural(probed, 'small shard')}`);
	if (options.export) note(`Wrote ${options.export}; name it under costs in the config`);
	if (options.json) return printJson(table);

	print(`The costs of this selection are ${basis}`);
	const selection = describeOnly({only});
	if (selection) print(selection);
};
