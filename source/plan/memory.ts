import {cached, descending, largest, range, unique} from '../support/collections.ts';
import {depthOf, type Pooling, projectPooling} from './schedule.ts';
import type {Job, Limits, MemoryPool, Workload} from './types.ts';

/** Predictions err, and the machine runs other things too. */
const usableMemoryShare = 0.85;

export const usableMemory = ({memory}: Pick<Limits, 'memory'>): number =>
	memory * usableMemoryShare;

export type PooledTargets = Pick<Workload, 'targets' | 'pools' | 'needs'>;

/** The largest jobs that the pools let run together, largest first. `jobs` are largest first too. */
export function* largestTogether(jobs: Job[], {depths, poolOf}: Pooling): Generator<Job> {
	const counts = new Map<string | undefined, number>();
	for (const job of jobs) {
		const pool = poolOf(job);
		const count = counts.get(pool) ?? 0;
		if (count >= depthOf(depths, pool)) continue;
		counts.set(pool, count + 1);
		yield job;
	}
}

/** A pool counts jobs, not bytes, so the count must hold for the largest. Infinity if all fit. */
export function countFitting(loads: Iterable<{bytes: number}>, budget: number): number {
	let total = 0;
	let count = 0;
	for (const {bytes} of loads) {
		total += bytes;
		if (total > budget) return count;
		count++;
	}
	return Infinity;
}

/**
 * The pools as job-pool.cmake leaves them. A target has one pool. It moves from the project's into
 * ours only if ours is tighter, and the project's then loses that depth, so both limits hold.
 */
export function poolingWith({targets, pools}: PooledTargets, ours: MemoryPool[]): Pooling {
	if (ours.length === 0) return projectPooling(pools);
	const depths = new Map(pools);
	const ownPools = new Map(targets.map(({name, pool}) => [name, pool]));
	const moved = new Map<string, string>();
	for (const [index, {depth, targets: names}] of ours.entries()) {
		const pool = `shard_tui_${index}`;
		const moving = names.filter(name => depthOf(depths, ownPools.get(name)) > depth);
		for (const name of moving) moved.set(name, pool);
		for (const own of unique(moving.flatMap(name => ownPools.get(name) ?? []))) {
			depths.set(own, depthOf(depths, own) - depth);
		}
		depths.set(pool, depth);
	}
	// A source's own pool overrides that of its target.
	const poolOf = ({target, pool}: Job): string | undefined =>
		pool === ownPools.get(target) ? (moved.get(target) ?? pool) : pool;
	return {depths, poolOf};
}

const allFit = (largestFirst: Job[], pooling: Pooling, limits: Limits): boolean =>
	countFitting(largestTogether(largestFirst, pooling), usableMemory(limits)) === Infinity;

/** Whether these pools keep the jobs inside the budget at any job count, or run them one by one. */
export function poolsHold(
	project: PooledTargets,
	jobs: Job[],
	pools: MemoryPool[],
	limits: Limits,
): boolean {
	const compiles = descending(jobs, job => job.bytes).filter(job => job.kind !== 'step');
	const pooling = poolingWith(project, pools);
	return allFit(compiles, pooling, limits) || [...largestTogether(compiles, pooling)].length === 1;
}

/** Targets whose largest compiles differ by less than this share a pool. */
const tierRatio = 1.5;
const dividesTried = 2;

/**
 * Ways to stay inside the budget: heavy and light targets in a pool each, or all in one.
 * `jobs` are largest first. Each way holds at any job count, so also under plain ninja.
 */
export function poolChoices(project: PooledTargets, jobs: Job[], limits: Limits): MemoryPool[][] {
	const deepest = (poolsAt: (depth: number) => MemoryPool[]): number =>
		lastThatHolds(limits.jobs, depth => allFit(jobs, poolingWith(project, poolsAt(depth)), limits));

	const peaks = new Map<string, number>();
	for (const {target, bytes} of jobs.filter(job => job.kind !== 'step')) {
		cached(peaks, target, () => bytes);
	}
	const names = [...peaks.keys()];

	const tiered = dividesOf([...peaks.values()]).flatMap(heavyCount => {
		const tiers = (heavy: number, light: number): MemoryPool[] => [
			{depth: heavy, targets: names.slice(0, heavyCount)},
			{depth: light, targets: names.slice(heavyCount)},
		];
		const most = deepest(depth => tiers(depth, 1));
		const heavyDepths = unique([1, 0.7, 0.35].map(share => Math.ceil(most * share)));
		return heavyDepths
			.filter(heavy => heavy > 0)
			.map(heavy =>
				tiers(
					heavy,
					deepest(light => tiers(heavy, light)),
				),
			);
	});
	const single = (depth: number): MemoryPool[] => [{depth, targets: names}];
	return [...tiered, single(Math.max(1, deepest(single)))];
}

/** How many targets lie above each of the widest gaps between descending peaks. */
function dividesOf(peaks: number[]): number[] {
	const gapAbove = (index: number): number =>
		largest(peaks.slice(index - 1, index), Number) / largest(peaks.slice(index, index + 1), Number);
	const divides = range(peaks.length).filter(index => index > 0 && gapAbove(index) >= tierRatio);
	return descending(divides, gapAbove).slice(0, dividesTried);
}

/** The largest number from 1 to `most` that holds, or 0. What holds also does for smaller numbers. */
function lastThatHolds(most: number, holds: (value: number) => boolean): number {
	let low = 0;
	let high = most;
	while (low < high) {
		const middle = Math.ceil((low + high) / 2);
		if (holds(middle)) low = middle;
		else high = middle - 1;
	}
	return low;
}
