import {descending, unique} from '../support/collections.ts';
import {depthOf, type Pooling, projectPooling} from './schedule.ts';
import type {Job, Limits, MemoryPool, Workload} from './types.ts';

/** Predictions err, and the machine runs other things too. */
const usableMemoryShare = 0.85;

export const usableMemory = ({memory}: Pick<Limits, 'memory'>): number =>
	memory * usableMemoryShare;

export type PooledTargets = Pick<Workload, 'targets' | 'pools' | 'needs'>;

/**
 * The largest jobs that the pools let run together, largest first. `jobs` are largest first too.
 */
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
 * The pools as job-pool.cmake leaves them. A target has one pool. It leaves the project's only for
 * one that is as tight, and the project's then gives up that depth, so that both limits hold.
 */
export function poolingWith({targets, pools}: PooledTargets, ours: MemoryPool[]): Pooling {
	if (ours.length === 0) return projectPooling(pools);
	const depths = new Map(pools);
	const ownPools = new Map(targets.map(({name, pool}) => [name, pool]));
	const moved = new Map<string, string>();
	for (const [index, {depth, targets: names}] of ours.entries()) {
		const pool = `shard_tui_${index}`;
		const moving = names.filter(name => depthOf(depths, ownPools.get(name)) >= depth);
		for (const name of moving) moved.set(name, pool);
		for (const own of unique(moving.flatMap(name => ownPools.get(name) ?? []))) {
			depths.set(own, Math.max(1, depthOf(depths, own) - depth));
		}
		depths.set(pool, depth);
	}
	// A source's own pool overrides that of its target.
	const poolOf = ({target, pool}: Job): string | undefined =>
		pool === ownPools.get(target) ? (moved.get(target) ?? pool) : pool;
	return {depths, poolOf};
}

export const allFit = (largestFirst: Job[], pooling: Pooling, limits: Limits): boolean =>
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
