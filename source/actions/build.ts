import type {Skipped} from '../lists/types.ts';
import {replanVariable} from '../overlay/steps/check.ts';
import type {Written} from '../overlay/write.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {isOwnStep} from '../state/paths.ts';
import {addRefusals, readRefusals, removeRefusals} from '../state/refusals.ts';
import {swappedFiles} from '../state/stored-plan.ts';
import {displayPath} from '../support/files.ts';
import {type Advice, advise} from '../workspace/advice.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {type BuildOptions, type BuildResult, runBuild, succeeded} from './build/run.ts';
import {blameShards} from './fall-back.ts';
import {optionsOf, readProject} from './open.ts';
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

type Attempt = {written: Written; result: BuildResult};

/** Writes the shards, and builds them with a profiled ninja. */
export const build = (options: ProjectOptions, request: BuildRequest): Promise<Built> =>
	inBuildDirectory(options, async ({path: buildPath}) => {
		const refusedBefore = readRefusals(buildPath);
		const {written, result} = await buildUntilSettled(options, request);
		const fallbacks = [...readRefusals(buildPath).values()].filter(
			({path}) => !refusedBefore.has(path),
		);
		if (result.record.jobs.length === 0)
			return {result, planning: written.planning, advice: undefined, fallbacks};
		const planning = await readProject(optionsOf(written.planning));
		return {result, planning, advice: succeeded(result) ? advise(planning) : undefined, fallbacks};
	});

/** Builds again for as long as a failure takes more sources out of the shards. */
async function buildUntilSettled(options: ProjectOptions, request: BuildRequest): Promise<Attempt> {
	const env = {...request.env, [replanVariable]: '1'};
	let written = await writeUnderLock(options, request);
	let result = await runBuild(written, {...request, env});
	let mayRunAgain = true;
	const blamed: Skipped[] = [];

	while (result.record.status === 'failed') {
		const {buildPath, root} = written.planning.project;
		const failedShards = await blameShards(result.failures, written, request);
		addRefusals(buildPath, failedShards);
		blamed.push(...failedShards);

		const refused = refusedAmongSwapped(written);
		if (refused.length === 0) {
			// A build step stops ninja once when the set of files changes.
			if (!mayRunAgain || !result.failures.every(({output}) => isOwnStep(output))) break;
			mayRunAgain = false;
		}
		for (const {path, reason} of refused)
			request.onStep?.(`Building ${displayPath(root, path)} as it is: ${reason}`);

		// What is built by now stays, even under --rebalance.
		written = await writeUnderLock(options, {...request, rebalance: false});
		result = await runBuild(written, {...request, env, keepsGoing: true}, result);
	}

	// Where the build fails without their shards too, those were not at fault.
	if (result.record.status === 'failed') removeRefusals(written.build.path, blamed);
	return {written, result};
}

function refusedAmongSwapped({planning: {project}, review}: Written): Skipped[] {
	const swapped = swappedFiles(review.stored);
	const refusals = [...readRefusals(project.buildPath).values()];
	return refusals.filter(({path}) => swapped.has(path));
}
