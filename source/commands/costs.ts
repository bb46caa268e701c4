import {probeCosts} from '../build/probe.ts';
import {describeBasis} from '../plan/explain.ts';
import {exportCosts} from '../profile/costs.ts';
import {currentForecast} from '../project/advice.ts';
import {plural} from '../support/text.ts';
import {inBuildDirectory} from '../write/lock.ts';
import {loadPlanning} from './common.ts';
import type {Handler} from './options.ts';
import {note, print, printJson} from './output.ts';

export const costs: Handler<{probe?: boolean; export?: string}> = async (options, _operands, signal) => {
	if (options.probe)
		note(
			`Timed ${plural(await inBuildDirectory(options, () => probeCosts(loadPlanning(options), signal)), 'small shard')}`,
		);
	const planning = loadPlanning(options);
	if (options.export) {
		exportCosts(options.export, planning.costs);
		note(`Wrote ${options.export}; name it under costs in the config`);
	}
	if (options.json) printJson(planning.costs.table);
	else print(`The costs of this selection are ${describeBasis(currentForecast(planning))}`);
};
