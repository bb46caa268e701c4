import {forecastUnlimited} from '../../plan/simulate.ts';
import type {Compile, Job} from '../../plan/types.ts';
import type {BuildRecord} from '../../state/history.ts';
import {unique} from '../../support/collections.ts';
import type {Planning} from '../../workspace/planning.ts';

/** The forecast for plain ninja on the project's own files, with the same things to compile. */
export function baselineFor(
	{workload, costs, limits}: Pick<Planning, 'workload' | 'costs' | 'limits'>,
	compiles: Compile[],
	wasLean: boolean,
): Pick<BuildRecord, 'baselineSeconds' | 'isBaselineMeasured'> {
	const own = unique(compiles.flatMap(({job}) => ownJobsFor(job)));
	const jobs = wasLean ? own.map(job => ({...job, ...job.withoutLean})) : own;
	const {wallSeconds} = forecastUnlimited(workload, jobs, limits.jobs);
	return {
		baselineSeconds: costs.startupSeconds + wallSeconds,
		isBaselineMeasured: jobs.length > 0 && jobs.every(({basis}) => basis === 'measured'),
	};
}

function ownJobsFor(job: Job): Job[] {
	if (job.kind === 'stand-in' || job.kind === 'spare') return [];
	if (job.kind !== 'shard') return [job];
	const sources = new Set(job.items.map(({source}) => source));
	return job.family?.whole.filter(({source}) => source && sources.has(source)) ?? [];
}
