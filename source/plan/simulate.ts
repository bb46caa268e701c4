import {descending, largest, minBy, sum, unique} from '../support/collections.ts';
import {loadOf, settledJob, shardJob, sparesPerSwap} from './jobs.ts';
import {Slots} from './slots.ts';
import type {Bound, Family, Forecast, Job, Layout, Limits, Target, Workload} from './types.ts';

/** Predictions err, and the machine runs other things too. */
const usableMemoryShare = 0.85;

export const usableMemory = ({memory}: Limits): number => memory * usableMemoryShare;

/** What a target compiles after its shards: the spares, its own files in their order, then the stand-ins. */
export function trailingJobs(
	workload: Workload,
	target: Target,
	isSwapped: (family: Family) => boolean,
): Job[] {
	const swapped = target.families.filter(isSwapped);
	const own = [
		...target.others,
		...target.families.flatMap(family => (isSwapped(family) ? [] : family.whole)),
	];
	const spares = [...new Map(swapped.map(family => [family.swap, family.spare])).values()];
	return [
		...spares.flatMap(spare => Array.from({length: sparesPerSwap}, () => spare)),
		...own.sort((a, b) => workload.position.get(a)! - workload.position.get(b)!),
		...swapped.flatMap(family => family.standIns),
	];
}

/** Ninja starts ready compiles in the order of the build file. The hook puts a target's shards first, longest first. */
export function forecast(workload: Workload, layout: Layout, limits: Limits): Forecast {
	const jobs = workload.targets.flatMap(target => {
		const shards = target.families.flatMap(family =>
			(layout.get(family) ?? []).map(items => settledJob(family, items)),
		);
		return [
			...descending(shards, job => job.seconds),
			...trailingJobs(workload, target, family => layout.has(family)),
		];
	});
	const peaks = descendingPeaks(jobs.map(job => job.bytes));
	const safeJobs = countFitting(peaks, usableMemory(limits));
	const running = Math.min(limits.jobs, safeJobs);
	const slots = new Slots(running);
	for (const job of jobs) slots.run(job.seconds);
	const cpuSeconds = sum(jobs, job => job.cpuSeconds);
	return {
		jobs,
		shards: jobs.filter(job => job.kind === 'shard'),
		// Threads inside a compile compete for the same cores.
		wallSeconds: Math.max(slots.latest, cpuSeconds / limits.jobs),
		cpuSeconds,
		peakBytes: sum(peaks.subarray(0, running), bytes => bytes),
		safeJobs,
	};
}

const descendingPeaks = (peaks: number[]): Float64Array =>
	Float64Array.from(peaks).sort().reverse();

/** A ninja pool counts jobs, not bytes, so the count must hold for the largest ones. */
function countFitting(peaks: Float64Array, budget: number): number {
	let total = 0;
	const count = peaks.findIndex(bytes => (total += bytes) > budget);
	return count < 0 ? Infinity : Math.max(1, count);
}

/** The most compiles that could run at once if every shard were as small as it can be. */
export function affordableJobs(workload: Workload, limits: Limits): number {
	const peaks = [
		...workload.targets.flatMap(target => target.others.map(job => job.bytes)),
		...workload.families.flatMap(family =>
			family.items.map(item => family.setup.bytes + item.group.bytes + item.bytes),
		),
	];
	return Math.min(limits.jobs, countFitting(descendingPeaks(peaks), usableMemory(limits)));
}

/** No plan beats its longest indivisible job, or the least CPU time of any packing spread over every job slot. */
export function lowerBound(workload: Workload, limits: Limits): Bound {
	const others = workload.targets.flatMap(target => target.others);
	const dearest = workload.families.flatMap(family => {
		const item = minBy(family.items, ({seconds, group}) => -seconds - group.seconds);
		return item ? [shardJob(family, [item])] : [];
	});
	const longest = minBy([...others, ...dearest], job => -job.seconds);
	const leastCpu = (family: Family): number => {
		const merged =
			(family.items.length > 0 ? loadOf(family, family.items).seconds * family.cores : 0) +
			sum(family.standIns, job => job.cpuSeconds);
		return family.hasDropped
			? merged
			: Math.min(
					merged,
					sum(family.whole, job => job.cpuSeconds),
				);
	};
	const work = sum(others, job => job.cpuSeconds) + sum(workload.families, leastCpu);
	const jobs = affordableJobs(workload, limits);
	const spread =
		work /
		Math.min(
			limits.jobs,
			jobs *
				Math.max(
					1,
					largest(unique(workload.families), family => family.cores),
				),
		);
	if (longest && longest.seconds > spread)
		return {seconds: longest.seconds, workSeconds: work, cause: 'instance', longest};
	return {
		seconds: spread,
		workSeconds: work,
		cause: jobs < limits.jobs ? 'memory' : 'work',
		longest,
	};
}
