import {worthwhileGain} from '../cost/certainty.ts';
import {descending, largest, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {settledJob} from './jobs.ts';
import {trailingJobs} from './order.ts';
import {fillShard} from './pack.ts';
import {type Assignment, fixedShards, longestShard, type Problem} from './problem.ts';
import {depthOf} from './schedule.ts';
import {loadOf} from './shard-load.ts';
import {Slots} from './slots.ts';
import type {Family, Item, Layout, Target} from './types.ts';

export type Attempt = {deadline: number; cutsParts: boolean};

/** The slots that a target's jobs can get: all of them, or as many as its pool admits. */
type Lane = {earliest(): number; run(seconds: number): void};

/**
 * Packs in ninja's starting order. Each shard is made as large as still ends by the deadline in the
 * slot that it will get, so early shards pay few set-ups and late ones level the finish.
 */
export function* packToDeadline(problem: Problem, attempt: Attempt): Steps<Layout> {
	const {workload, assignments} = problem;
	const packed: Layout = new Map();
	const laneOf = lanes(problem);
	for (const {seconds, pool} of workload.steps) laneOf(pool).run(seconds);

	for (const target of workload.targets) {
		yield;
		const timeLeft = attempt.deadline - laneOf(target.pool).earliest();
		const swapped = new Map<Family, Assignment>();
		for (const family of target.families) {
			const assignment = assignments.get(family);
			if (!assignment) continue;
			const room = {seconds: timeLeft, bytes: problem.shardBytes};
			if (!staysWhole(target, family, assignment, room)) swapped.set(family, assignment);
		}

		const settled = [...swapped].flatMap(([family, assignment]) =>
			fixedShards(assignment).map(items => settledJob(family, items)),
		);
		const trailing = trailingJobs(workload.position, target, family => swapped.has(family));
		const own = trailing.filter(({kind}) => kind === 'whole' || kind === 'other');
		const added = trailing.filter(({kind}) => kind !== 'whole' && kind !== 'other');
		for (const {seconds, pool} of descending([...settled, ...own], job => job.seconds)) {
			laneOf(pool).run(seconds);
		}

		for (const [family, assignment] of descending(swapped, ([{setup}]) => setup.seconds)) {
			const longest = longestShard(family, assignment, problem);
			const limits = {...attempt, longest, bytes: problem.shardBytes};
			packed.set(family, yield* packFamily(family, assignment, laneOf(family.pool), limits));
		}
		for (const {seconds, pool} of added) laneOf(pool).run(seconds);
	}
	return packed;
}

function lanes({slots, workload}: Problem): (pool: string | undefined) => Lane {
	const all = new Slots(slots);
	const byPool = new Map<string | undefined, Lane>();
	return pool =>
		byPool.getOrInsertComputed(pool, () => {
			const depth = depthOf(workload.pools, pool);
			const own = depth < slots ? new Slots(depth) : undefined;
			return {
				earliest: () => Math.max(all.earliest, own?.earliest ?? 0),
				run(seconds) {
					all.run(seconds);
					own?.run(seconds);
				},
			};
		});
}

/** A family stays whole if its files fit, and one shard would not clearly save work. */
function staysWhole(
	target: Target,
	family: Family,
	{mayStayWhole, mergedSeconds}: Assignment,
	room: {seconds: number; bytes: number},
): boolean {
	if (!mayStayWhole) return false;
	if (family.items.length <= 1) return true;
	const {whole, standIns, spare, setup} = family;
	const fits = whole.every(job => job.seconds <= room.seconds && job.bytes <= room.bytes);
	if (!fits) return false;

	const overhead =
		(sum(target.swapSteps, job => job.seconds) + spare.seconds) / target.families.length;
	const swappedSeconds = mergedSeconds + sum(standIns, job => job.seconds) + overhead;
	const margin = Math.max(worthwhileGain, setup.doubt - largest(whole, job => job.doubt));
	return swappedSeconds * (1 + margin) >= sum(whole, job => job.seconds);
}

function* packFamily(
	family: Family,
	{free}: Assignment,
	lane: Lane,
	{deadline, cutsParts, longest, bytes}: Attempt & {longest: number; bytes: number},
): Steps<Item[][]> {
	const shards: Item[][] = [];
	let parts = free;
	for (let [next] = parts; next; [next] = parts) {
		const timeLeft = deadline - lane.earliest();
		const smallest = loadOf(family, next.items.slice(0, 1)).seconds;
		// Once the deadline is lost, tiny shards would only add set-ups.
		const wanted = timeLeft >= smallest ? timeLeft : Math.max(deadline / 8, 2 * smallest);
		const room = {seconds: Math.min(longest, wanted), bytes};
		const {shard, rest} = fillShard(family.setup, parts, room, cutsParts);
		lane.run(shard.seconds);
		shards.push(shard.items);
		parts = rest;
		yield;
	}
	return shards;
}
