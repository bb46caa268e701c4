import type {Plan} from '../plan/planner.ts';
import type {StoredPlan} from '../state/stored-plan.ts';
import type {Planning} from '../workspace/planning.ts';

/** A new depth costs a reconfigure, so the old one stays while it is safe and does not hold the build back. */
export function chooseJobPool(
	{project, limits, choices, workload}: Planning,
	plan: Plan,
	areShardsKept: boolean,
): StoredPlan['jobPools'][number] | undefined {
	const earlier = {jobPool: project.stored?.jobPools[0]};
	const isOldDepthFine =
		(earlier?.jobPool?.depth ?? Infinity) <= plan.safeJobs &&
		(earlier?.jobPool?.depth ?? Infinity) >= Math.min(limits.jobs, plan.safeJobs);
	// Without a budget from the user, only plain ninja's default of cores + 2 needs a guard.
	const isNeeded = plan.safeJobs < (choices.memory === undefined ? limits.jobs + 2 : Infinity);
	if (!isNeeded) return areShardsKept && isOldDepthFine ? earlier?.jobPool : undefined;
	const targets = workload.targets.map(target => target.name).sort();
	return {
		depth: isOldDepthFine && earlier?.jobPool ? earlier.jobPool.depth : plan.safeJobs,
		targets,
	};
}
