import {descending, unique} from '../support/collections.ts';
import {allFit, type PooledTargets, poolingWith} from './memory.ts';
import {depthOf} from './schedule.ts';
import type {Job, Limits, MemoryPool} from './types.ts';

/** Targets whose largest compiles differ by less than this share a pool. */
const tierRatio = 1.5;
const dividesTried = 2;
/**
 * Of the most that the heavy targets could have, the shares to try. The light ones get the rest.
 */
const heavyShares = [1, 0.7, 0.35];

/**
 * Ways to stay inside the budget: heavy and light targets in a pool each, or all in one. Each way
 * holds at any job count, so also under plain ninja. `jobs` are largest first.
 */
export function poolChoices(project: PooledTargets, jobs: Job[], limits: Limits): MemoryPool[][] {
	const compiles = jobs.filter(job => job.kind !== 'step');
	const peaks = new Map<string, number>();
	for (const {target, bytes} of compiles) peaks.getOrInsertComputed(target, () => bytes);
	const names = [...peaks.keys()];

	const add = poolAdder(project);
	const deepest = (poolsAt: (depth: number) => MemoryPool[], most = compiles.length): number =>
		lastThatHolds(most, depth => allFit(compiles, poolingWith(project, poolsAt(depth)), limits));

	const tiered = dividesOf([...peaks.values()]).flatMap(heavyCount => {
		const tiers = (heavy: number, light: number): MemoryPool[] =>
			add(add([], heavy, names.slice(0, heavyCount)), light, names.slice(heavyCount));
		const most = deepest(depth => tiers(depth, 1), limits.jobs);
		const depths = most > 0 ? unique(heavyShares.map(share => Math.ceil(most * share))) : [];
		return depths.map(heavy =>
			tiers(
				heavy,
				deepest(light => tiers(heavy, light)),
			),
		);
	});

	const besideOwn = (depth: number): MemoryPool[] => add([], depth, names);
	const inPlaceOfOwn = (depth: number): MemoryPool[] => [{depth, targets: names}];
	const tightest = Math.min(...project.targets.map(({pool}) => depthOf(project.pools, pool)));
	const beside = tightest < Infinity ? deepest(besideOwn) : 0;
	const single = inPlaceOfOwn(
		Math.max(1, deepest(inPlaceOfOwn, Math.min(tightest, compiles.length))),
	);
	return [...tiered, ...(beside > 0 ? [besideOwn(beside)] : []), single];
}

/** Adds a pool for those of the targets that the project's own pools do not hold as tightly. */
function poolAdder(project: PooledTargets) {
	const ownPools = new Map(project.targets.map(({name, pool}) => [name, pool]));
	return (pools: MemoryPool[], depth: number, names: string[]): MemoryPool[] => {
		const {depths} = poolingWith(project, pools);
		const targets = names.filter(name => depthOf(depths, ownPools.get(name)) > depth);
		return targets.length > 0 ? [...pools, {depth, targets}] : pools;
	};
}

/** How many targets lie above each of the widest gaps between descending peaks. */
function dividesOf(peaks: number[]): number[] {
	const gaps = peaks.map((peak, count) => ({count, ratio: (peaks[count - 1] ?? peak) / peak}));
	const wide = gaps.filter(({ratio}) => ratio >= tierRatio);
	return descending(wide, ({ratio}) => ratio)
		.slice(0, dividesTried)
		.map(({count}) => count);
}

/**
 * The largest number from 1 to `most` that holds, or 0. What holds also does for smaller numbers.
 */
function lastThatHolds(most: number, holds: (value: number) => boolean): number {
	let low = 0;
	let high = most;
	while (low < high) {
		// Depths are mostly small, and small ones are quick to check.
		const middle = Math.min(Math.ceil((low + high) / 2), 2 * low + 1);
		if (holds(middle)) low = middle;
		else high = middle - 1;
	}
	return low;
}
