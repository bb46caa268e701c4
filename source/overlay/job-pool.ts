import {worthwhileGain} from '../cost/certainty.ts';
import {poolsHold} from '../plan/memory.ts';
import type {Plan} from '../plan/planner.ts';
import {forecastWithPools, needsPools} from '../plan/simulate.ts';
import type {JobPool} from '../state/job-pool.ts';
import type {Planning} from '../workspace/planning.ts';

/**
 * The pools that keep plain ninja inside the memory budget. A new depth costs a reconfigure, so the
 * old ones stay while they serve.
 */
export function chooseJobPools(
	{project, limits, workload}: Pick<Planning, 'project' | 'limits' | 'workload'>,
	plan: Plan,
	areShardsKept: boolean,
): JobPool[] {
	const isNeeded = needsPools(plan.safeJobs, limits);
	const earlier = project.stored?.jobPools ?? [];
	if (earlier.length > 0 && (isNeeded || areShardsKept)) {
		const {wallSeconds} = forecastWithPools(workload, plan.jobs, earlier, limits.jobs);
		const isFast = wallSeconds * (1 - worthwhileGain) <= plan.wallSeconds;
		if (isFast && poolsHold(workload, plan.jobs, earlier, limits)) return earlier;
	}
	if (!isNeeded) return [];

	// Where the plan's own job count fits, the pool is only for a ninja that is given more.
	const guard = {depth: plan.safeJobs, targets: workload.targets.map(target => target.name)};
	const pools = plan.pools.length > 0 ? plan.pools : [guard];
	return pools.map(({depth, targets}) => ({depth, targets: targets.toSorted()}));
}
