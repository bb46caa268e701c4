import {readCosts} from '../actions/costs.ts';
import {plural} from '../support/text.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, printJson} from './output.ts';
import {selectionLines} from './text/account.ts';
import {printSections} from './text/lines.ts';

type Options = {probe?: boolean; export?: string};

export const costs: Handler<Options> = async (options, _operands, signal) => {
	const request = {...options, ...progressOf(signal)};
	const {table, basis, probed, only} = await readCosts(projectOptions(options), request);
	if (probed !== undefined) note(`Timed ${plural(probed, 'small shard')}`);
	if (options.export) note(`Wrote ${options.export}; name it under costs in the config`);
	if (options.json) return printJson(table);

	printSections([`The costs of this selection are ${basis}`, ...selectionLines({only})]);
};
