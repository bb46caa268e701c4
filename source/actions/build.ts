import type {Skipped} from '../lists/types.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {type Advice, advise} from '../workspace/advice.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {type Planning, reloadPlanning} from '../workspace/planning.ts';
import {type BuildOptions, type BuildResult, runBuild, succeeded} from './build/run.ts';
import type {PlanChoice} from './plan.ts';
import {writeUnderLock} from './write.ts';

export type BuildRequest = PlanChoice & BuildOptions;

export type Built = {
	result: BuildResult;
	/** The project as it stands afterwards. */
	planning: Planning;
	advice: Advice | undefined;
	/** Sources that this build found unsafe to shard, and built as they are. */
	fallbacks: Skipped[];
};

/** Writes the shards, and builds them with a profiled ninja. */
export const build = (options: ProjectOptions, request: BuildRequest): Promise<Built> =>
	inBuildDirectory(options, async () => {
		const written = await writeUnderLock(options, request);
		const result = await runBuild(written, request);
		if (result.record.jobs.length === 0)
			return {result, planning: written.planning, advice: undefined, fallbacks: []};
		const planning = reloadPlanning(written.planning);
		return {
			result,
			planning,
			advice: succeeded(result) ? advise(planning) : undefined,
			fallbacks: [],
		};
	});
