import type {Traces} from '../../build/tracing.ts';
import type {Compile} from '../../plan/types.ts';
import type {BuildRecord} from '../../state/history.ts';
import {minBy} from '../../support/collections.ts';
import {learnFromBuild, type Measured} from '../../workspace/learn.ts';
import type {Planning} from '../../workspace/planning.ts';
import type {Attempts} from './attempts.ts';

/** The planned compiles that ran to their end, as they were planned. */
export function measuredIn(
	{runs, halved}: Attempts,
	compiles: ReadonlyMap<string, Compile>,
): Measured[] {
	return runs.flatMap(({finished, sampler}) =>
		finished.flatMap(({output}) => {
			const compile = compiles.get(output);
			const sampled = sampler.jobs.get(output);
			return compile && sampled && !halved.has(compile.name) ? {compile, sampled} : [];
		}),
	);
}

/** Saves what the build showed of the costs, and gives its dearest rows. */
export function learnFromAttempts(
	planning: Planning,
	attempts: Attempts,
	compiles: ReadonlyMap<string, Compile>,
	traces: Traces | undefined,
): BuildRecord['instances'] {
	const measured = measuredIn(attempts, compiles).map(entry => ({
		...entry,
		traces: traces?.byOutput.get(entry.compile.command.output),
	}));
	return learnFromBuild(planning, {measured, startupSeconds: startupSecondsOf(attempts)});
}

/** Until ninja's first job. Undefined where it had to reconfigure first. */
function startupSecondsOf({runs: [first]}: Attempts): number | undefined {
	if (!first || first.finished.some(({output}) => output === 'build.ninja')) return undefined;
	const firstJob = minBy(first.sampler.jobs.values(), job => job.firstSeen);
	return firstJob && Number(firstJob.firstSeen.toFixed(1));
}
