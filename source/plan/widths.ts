import {minBy, type NonEmpty, range, sum, unique} from '../support/collections.ts';
import {affordableJobs, type Extremes} from './bound.ts';
import {usableMemory} from './memory.ts';
import {depthOf} from './schedule.ts';
import type {Limits, Workload} from './types.ts';

/** How many shards are meant to run side by side, and so how large each may be. */
export type Width = {slots: number; shardBytes: number; workSeconds: number};

const largestShardBytes = 6 * 2 ** 30;
const widthsEstimated = 48;

/**
 * The widths worth packing for, most promising first. Where memory is short, more slots mean
 * smaller shards and more set-ups, so fewer slots can be faster.
 */
export function widthsToTry(
	workload: Workload,
	extremes: Extremes[],
	limits: Limits,
): NonEmpty<Width> {
	const most = Math.min(limits.jobs, admittedByPools(workload));
	const otherSeconds = sum(workload.targets, ({others}) => sum(others, job => job.cpuSeconds));
	const widthOf = (slots: number): Width => {
		const shardBytes = Math.min(largestShardBytes, usableMemory(limits) / slots);
		const workSeconds = otherSeconds + sum(extremes, family => workWithin(family, shardBytes));
		return {slots, shardBytes, workSeconds};
	};
	const widest = widthOf(most);
	if (widest.shardBytes === largestShardBytes) return [widest];

	const affordable = Math.min(most, affordableJobs(workload, extremes, limits));
	const widths = unique([...countsUpTo(most), most, affordable]).map(widthOf);
	const seconds = ({workSeconds, slots}: Width): number => workSeconds / slots;
	const safest = minBy(
		widths.filter(({slots}) => slots <= affordable),
		seconds,
	);
	const rest = widths.filter(width => width !== safest).sort((a, b) => seconds(a) - seconds(b));
	return [safest ?? widest, ...rest];
}

/** Every small count, and then ever larger steps. */
const countsUpTo = (most: number): number[] =>
	range(widthsEstimated).map(step => Math.min(most, Math.max(step + 1, Math.round(1.16 ** step))));

/** Infinity unless every compile is in a pool. */
function admittedByPools({targets, pools}: Workload): number {
	const used = targets.flatMap(({families, others}) => [...families, ...others]);
	const names = unique(used.map(({pool}) => pool));
	return sum(names, pool => depthOf(pools, pool)) || Infinity;
}

/** About the CPU time of a family in shards of at most this size. */
function workWithin({family, merged, dearest}: Extremes, shardBytes: number): number {
	if (!dearest) return 0;
	const {items, cores} = family;
	const perItem = (merged.bytes - dearest.bytes) / Math.max(1, items.length - 1);
	const room = Math.max(0, shardBytes - dearest.bytes);
	const itemsInShard = perItem > 0 ? 1 + Math.floor(room / perItem) : items.length;
	const shards = Math.ceil(items.length / itemsInShard);

	// Each cut repeats the set-up, and often the shared work of the row that it goes through.
	const sharedSeconds = dearest.seconds - sum(dearest.items, item => item.seconds);
	const cutSeconds = (dearest.setupSeconds + sharedSeconds) / 2;
	const seconds = merged.seconds + (shards - 1) * cutSeconds;
	// A shard that is too large holds the place of several.
	return seconds * cores * Math.max(1, dearest.bytes / shardBytes);
}
