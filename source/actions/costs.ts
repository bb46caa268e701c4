import type {Progress} from '../model/progress.ts';
import {describeBasis} from '../plan/explain.ts';
import type {KnownCosts} from '../state/costs.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {currentForecast} from '../workspace/advice.ts';
import {exportCosts} from '../workspace/costs.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {readProject} from './open.ts';
import {probeCosts} from './probe.ts';

export type CostsRequest = Required<Progress> & {probe?: boolean; export?: string};

export type Costs = {
	table: KnownCosts['table'];
	basis: string;
	/** How many compiles the probe timed. */
	probed: number | undefined;
	only: string[] | undefined;
};

/** What is known about the selection's costs, after a probe where one is asked for. */
export async function readCosts(options: ProjectOptions, request: CostsRequest): Promise<Costs> {
	const probed = request.probe ? await probe(options, request) : undefined;
	const planning = await readProject(options, request);
	if (request.export) exportCosts(request.export, planning.costs);
	return {
		table: planning.costs.table,
		basis: describeBasis(currentForecast(planning)),
		probed,
		only: planning.choices.only,
	};
}

const probe = (options: ProjectOptions, progress: Required<Progress>): Promise<number> =>
	inBuildDirectory(options, async () =>
		probeCosts(await readProject(options, progress), progress.signal),
	);
