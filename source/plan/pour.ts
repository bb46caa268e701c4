import {cached, descending, largest, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import type {Origins} from './drift.ts';
import {loadOf, settledJob} from './jobs.ts';
import {fillShard, type Part, partsOf} from './pack.ts';
import {Slots} from './slots.ts';
import type {Family, Item, Layout, Workload} from './types.ts';

/** What is already decided for a family, and the instances left to the packer. */
export type Assignment = {
	/** Shards whose count the user fixed, one entry per list. The packer may only move instances inside an entry. */
	counted: Item[][][];
	/** Shards that must stay as they are. */
	frozen: Item[][];
	free: Item[];
	mayStayWhole: boolean;
};

export type Problem = {
	workload: Workload;
	/** A family that is absent stays whole. */
	assignments: Map<Family, Assignment>;
	jobs: number;
	shardBytes: number;
	/** The time of all jobs together, divided by `jobs`. */
	evenShare: number;
	origins: Origins;
};

/** How much dearer a list that was never timed may turn out, relative to the rest of the build. */
const surpriseFactor = 3;

const mergedSeconds = new WeakMap<Family, number>();
const merged = (family: Family): number =>
	cached(mergedSeconds, family, () => loadOf(family, family.items).seconds);

export function longestShard(family: Family, {jobs, evenShare}: Problem): number {
	const setup = family.setup.seconds;
	// Past this a shard saves little more set-up, and makes a failure or an edit slow.
	const useful = Math.max(900, 30 * setup);
	if (family.setup.basis === 'measured') return useful;
	const own = merged(family) / jobs;
	const count = Math.ceil(
		merged(family) / (own + Math.max(0, evenShare - own) / surpriseFactor) - 1e-9,
	);
	return Math.min(useful, Math.max(4 * setup, setup + (1.15 * (merged(family) - setup)) / count));
}

/** A swap costs a reconfigure and a recompile, so it must save more CPU time than this. */
const worthwhileSaving = 0.03;

const sortedParts = new WeakMap<Item[], Part[]>();

/**
 * Packs in ninja's starting order. Each shard is made as large as still ends by the deadline in the slot that it will
 * get, so early shards pay few set-ups and late ones level the finish.
 */
export function* pour(problem: Problem, deadline: number, splitsGroups: boolean): Steps<Layout> {
	const {workload, assignments, jobs, shardBytes} = problem;
	const poured: Layout = new Map();
	const slots = new Slots(jobs);
	for (const target of workload.targets) {
		yield;
		const fixed = target.others.map(job => job.seconds);
		const open: Family[] = [];
		for (const family of target.families) {
			const assignment = assignments.get(family);
			const fitsWhole =
				largest(family.whole, job => job.seconds) <= deadline - slots.earliest &&
				largest(family.whole, job => job.bytes) <= shardBytes;
			if (
				!assignment ||
				(assignment.mayStayWhole &&
					(family.items.length <= 1 || (fitsWhole && !mergingPays(family))))
			) {
				fixed.push(...family.whole.map(job => job.seconds));
			} else {
				fixed.push(
					...[...assignment.frozen, ...assignment.counted.flat()].map(
						items => settledJob(family, items).seconds,
					),
				);
				open.push(family);
			}
		}
		for (const seconds of descending(fixed, value => value)) slots.run(seconds);

		for (const family of descending(open, ({setup}) => setup.seconds)) {
			const {free} = assignments.get(family)!;
			const parts = [...cached(sortedParts, free, () => partsOf(free))];
			const shards: Item[][] = [];
			while (parts.length > 0) {
				// Once the deadline is lost, tiny shards would only add set-ups.
				const left = deadline - slots.earliest;
				const smallest =
					family.setup.seconds + parts[0]!.items[0]!.group.seconds + parts[0]!.items[0]!.seconds;
				const seconds = Math.min(
					longestShard(family, problem),
					left >= smallest ? left : Math.max(deadline / 8, 2 * smallest),
				);
				const items = fillShard(family, parts, {seconds, bytes: shardBytes}, splitsGroups);
				slots.run(loadOf(family, items).seconds);
				shards.push(items);
			}
			poured.set(family, shards);
		}
		for (const family of open) for (const job of family.standIns) slots.run(job.seconds);
	}
	return poured;
}

const mergingPays = (family: Family): boolean =>
	merged(family) + sum(family.standIns, job => job.seconds) <
	(1 - worthwhileSaving) * sum(family.whole, job => job.seconds);

export const layoutOf = ({assignments}: Problem, poured: Layout): Layout =>
	new Map(
		Array.from(poured, ([family, shards]) => [
			family,
			[...assignments.get(family)!.frozen, ...assignments.get(family)!.counted.flat(), ...shards],
		]),
	);
