import {poolsHold} from '../plan/memory.ts';
import type {Plan} from '../plan/planner.ts';
import {forecastWithPools, searchForecast} from '../plan/simulate.ts';
import type {MemoryPool} from '../plan/types.ts';
import type {JobPool} from '../state/job-pool.ts';
import {finish} from '../support/steps.ts';
import type {Planning} from '../workspace/planning.ts';

/** Plain ninja runs this many more jobs than there are cores. */
const extraJobs = 2;
/** A new depth costs a reconfigure, which a smaller gain than this does not repay. */
const worthwhileGain = 0.03;

/** The pools that keep plain ninja inside the memory budget. The old ones stay while they serve. */
export function chooseJobPools(
	{
		project,
		limits,
		choices,
		workload,
	}: Pick<Planning, 'project' | 'limits' | 'choices' | 'workload'>,
	plan: Plan,
	areShardsKept: boolean,
): JobPool[] {
	// Without a budget from the user, only plain ninja's default number of jobs needs a guard.
	const guardedJobs = choices.memory === undefined ? limits.jobs + extraJobs : Infinity;
	const isNeeded = plan.safeJobs < guardedJobs;

	const earlier = project.stored?.jobPools ?? [];
	if (earlier.length > 0 && (isNeeded || areShardsKept)) {
		const {wallSeconds} = forecastWithPools(workload, plan.jobs, earlier, limits.jobs);
		const isFast = wallSeconds * (1 - worthwhileGain) <= plan.wallSeconds;
		if (isFast && poolsHold(workload, plan.jobs, earlier, limits)) return earlier;
	}
	if (!isNeeded) return [];
	if (plan.pools.length > 0) return asStored(plan.pools);

	// The plan's own job count fits, so these pools are for a ninja that is given more.
	const more = {...limits, jobs: plan.safeJobs + 1};
	const {pools} = finish(searchForecast(workload, plan.jobs, more));
	const {wallSeconds} = forecastWithPools(workload, plan.jobs, pools, limits.jobs);
	const targets = workload.targets.map(target => target.name);
	return asStored(wallSeconds <= plan.wallSeconds ? pools : [{depth: plan.safeJobs, targets}]);
}

const asStored = (pools: MemoryPool[]): JobPool[] =>
	pools.map(({depth, targets}) => ({depth, targets: targets.toSorted()}));
