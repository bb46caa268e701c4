import {descending, groupBy} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {settledJob, sparesOf} from './jobs.ts';
import type {Family, Job, Layout, Target, Workload} from './types.ts';

/**
 * Every job of a build, in starting order. The hook puts a target's shards first, longest first.
 */
export const jobsOf = (workload: Workload, layout: Layout): Job[] =>
	finish(searchJobs(workload, layout));

export function* searchJobs(workload: Workload, layout: Layout): Steps<Job[]> {
	const jobs = [...workload.steps];
	for (const target of workload.targets) {
		yield;
		const shards = target.families.flatMap(
			family => layout.get(family)?.map(items => settledJob(family, items)) ?? [],
		);
		const trailing = trailingJobs(workload.position, target, family => layout.has(family));
		for (const job of descending(shards, shard => shard.seconds)) jobs.push(job);
		for (const job of trailing) jobs.push(job);
	}
	return jobs;
}

/** What a target runs after its shards: the spares, its own files in order, then the stand-ins. */
export function trailingJobs(
	position: Workload['position'],
	target: Target,
	isSwapped: (family: Family) => boolean,
): Job[] {
	const swapped = target.families.filter(isSwapped);
	const whole = target.families.flatMap(family => (isSwapped(family) ? [] : family.whole));
	const positionOf = (job: Job): number => position.get(job) ?? Infinity;
	const own = [...target.others, ...whole].sort((a, b) => positionOf(a) - positionOf(b));
	if (swapped.length === 0) return own;

	const swaps = [...groupBy(swapped, family => family.swap).values()];
	return [
		...swaps.flatMap(spareJobs),
		...own,
		...swapped.flatMap(family => family.standIns),
		...target.swapSteps,
	];
}

function spareJobs(families: Family[]): Job[] {
	const [first] = families;
	return first ? Array.from({length: sparesOf(families)}, () => first.spare) : [];
}
