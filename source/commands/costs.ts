import {readProject} from '../actions/open.ts';
import {probeCosts} from '../actions/probe.ts';
import {describeBasis} from '../plan/explain.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {plural} from '../support/text.ts';
import {currentForecast} from '../workspace/advice.ts';
import {exportCosts} from '../workspace/costs.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, print, printJson} from './output.ts';

export const costs: Handler<{probe?: boolean; export?: string}> = async (
	options,
	_operands,
	signal,
) => {
	if (options.probe)
		note(
			`Timed ${plural(await inBuildDirectory(options, async () => probeCosts(await readProject(projectOptions(options), {signal, onStep: note}), signal)), 'small shard')}`,
		);
	const planning = await readProject(projectOptions(options), {signal, onStep: note});
	if (options.export) {
		exportCosts(options.export, planning.costs);
		note(`Wrote ${options.export}; name it under costs in the config`);
	}
	if (options.json) printJson(planning.costs.table);
	else print(`The costs of this selection are ${describeBasis(currentForecast(planning))}`);
};
