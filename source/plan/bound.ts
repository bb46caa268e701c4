import {descending, minBy, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {shardJob} from './jobs.ts';
import {countFitting, usableMemory} from './memory.ts';
import {depthOf} from './schedule.ts';
import {loadOf} from './shard-load.ts';
import type {Bound, Family, Item, Job, Limits, Load, Workload} from './types.ts';

/** A family at its two extremes: all in one shard, and its dearest instance alone. */
export type Extremes = {family: Family; merged: Load; dearest: Job | undefined};

export function* searchExtremes({families}: Pick<Workload, 'families'>): Steps<Extremes[]> {
	const extremes: Extremes[] = [];
	for (const family of families) {
		yield;
		const item = minBy(family.items, candidate => -secondsAlone(candidate));
		extremes.push({
			family,
			merged: item ? loadOf(family, family.items) : {seconds: 0, bytes: 0},
			dearest: item && shardJob(family, [item]),
		});
	}
	return extremes;
}

const secondsAlone = (item: Item): number =>
	item.seconds + sum(item.shares, share => share.seconds);

/**
 * No plan beats its longest indivisible job, or the least work spread over the slots that it gets.
 */
export function lowerBound(workload: Workload, extremes: Extremes[], limits: Limits): Bound {
	const others = [...workload.steps, ...workload.targets.flatMap(target => target.others)];
	const indivisible = [...others, ...extremes.flatMap(({dearest}) => dearest ?? [])];
	const longest = minBy(indivisible, job => -job.seconds);
	const least = [...others, ...extremes.map(leastWork)];
	const workSeconds = sum(least, work => work.cpuSeconds);
	const bound = (seconds: number, cause: Bound['cause'], pool?: string): Bound => ({
		seconds,
		workSeconds,
		cause,
		longest,
		pool,
	});

	const byteSeconds = sum(least, work => work.seconds * work.bytes);
	const pooled = Array.from(workload.pools.keys(), pool => {
		const seconds = sum(least, work => (work.pool === pool ? work.seconds : 0));
		return bound(seconds / depthOf(workload.pools, pool), 'work', pool);
	});
	const byWork = bound(workSeconds / limits.jobs, 'work');
	const byMemory = Math.min(
		byteSeconds / usableMemory(limits),
		sum(least, work => work.seconds),
	);
	const rivals = [...pooled, bound(byMemory, 'memory'), bound(longest?.seconds ?? 0, 'instance')];
	return rivals.reduce((most, rival) => (rival.seconds > most.seconds ? rival : most), byWork);
}

type Work = Pick<Job, 'seconds' | 'cpuSeconds' | 'bytes' | 'pool'>;

function leastWork({family, merged, dearest}: Extremes): Work {
	const swapped = merged.seconds + sum(family.standIns, job => job.seconds);
	const whole = family.hasDropped ? Infinity : sum(family.whole, job => job.seconds);
	const seconds = Math.min(swapped, whole);
	const bytes = dearest ? family.setup.bytes : 0;
	return {seconds, cpuSeconds: seconds * family.cores, bytes, pool: family.pool};
}

/** The most compiles that could run at once if every shard were as small as it can be. */
export function affordableJobs(workload: Workload, extremes: Extremes[], limits: Limits): number {
	const others = workload.targets.flatMap(target => target.others);
	const smallest = extremes.flatMap(({family, dearest}) =>
		dearest ? family.items.slice(0, limits.jobs).map(() => dearest) : [],
	);
	const largestFirst = descending([...others, ...smallest], job => job.bytes);
	return Math.max(1, Math.min(limits.jobs, countFitting(largestFirst, usableMemory(limits))));
}
