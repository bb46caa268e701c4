import {splitByModulo} from '../lists/modulo/format.ts';
import {precisionsOf} from '../lists/precision.ts';
import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import {descending, groupBy, largest, minBy, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {packInto} from './pack.ts';
import {partsOf} from './parts.ts';
import type {Assignment} from './problem.ts';
import {loadOf} from './shard-load.ts';
import type {Family, Item} from './types.ts';

export const defaultModuloShards = 8;

/** A shard count that the user fixed for a list or a precision. */
type Count = {shards: number};
type CountOf = (item: Item) => Count | undefined;

/** Settles what the strategy and the user's counts decide, and leaves the rest to the packer. */
export function* assign(families: Family[], choices: Choices): Steps<Map<Family, Assignment>> {
	const {strategy = 'balanced', shards} = choices;
	const countOf = countFinder(choices);
	if (strategy === 'balanced') return yield* assignBalanced(families, countOf, shards);

	const assignments = new Map<Family, Assignment>();
	for (const family of families) {
		yield;
		if (strategy === 'modulo') {
			const count = shards ?? defaultModuloShards;
			assignments.set(family, frozenAs(moduloShards(family, count, countOf)));
		} else if (family.hasDropped) {
			assignments.set(family, frozenAs(asTheProjectHasIt(family)));
		}
	}
	return assignments;
}

export const frozenAs = (shards: Item[][]): Assignment => ({
	counted: [],
	frozen: shards.filter(items => items.length > 0),
	free: [],
	mergedSeconds: 0,
	mayStayWhole: false,
});

/** Tells whether the user's choices ask for a family to be swapped, whatever that gains. */
export function forcedBy(choices: Choices): (family: Family) => boolean {
	const countOf = countFinder(choices);
	const forcesAll = choices.strategy === 'modulo' || choices.shards !== undefined;
	return ({hasDropped, items}) => hasDropped || forcesAll || items.some(countOf);
}

/** The count of an instance's list, or else that of its precision. */
function countFinder({listShards = {}}: Choices): CountOf {
	const counts = new Map(Object.entries(listShards).map(([name, shards]) => [name, {shards}]));
	if (![...counts.keys()].some(name => parsePrecision(name))) return ({list}) => counts.get(list);
	return ({list, source, instance}) =>
		counts.get(list) ?? precisionsOf(source, instance).flatMap(name => counts.get(name) ?? [])[0];
}

/** Only a swap can drop instances, so such a family gets one shard for each file that it had. */
function asTheProjectHasIt({items, whole}: Family): Item[][] {
	const unplaced = new Set(items);
	return whole.map(job => job.items.filter(item => unplaced.delete(item)));
}

/** The instances of one family that fall under one count, and the shards that they get of it. */
type Batch = {
	family: Family;
	assignment: Assignment;
	items: Item[];
	seconds: number;
	shards: number;
};

function* assignBalanced(
	families: Family[],
	countOf: CountOf,
	total: number | undefined,
): Steps<Map<Family, Assignment>> {
	const assignments = new Map<Family, Assignment>();
	const batches = new Map<Count | undefined, Batch[]>();
	for (const family of families) {
		yield;
		const hasCount = family.items.some(countOf);
		const byCount = hasCount
			? groupBy(family.items, countOf)
			: new Map([[undefined, family.items]]);
		const free = (total === undefined && byCount.get(undefined)) || [];
		const assignment: Assignment = {
			counted: [],
			frozen: [],
			free: partsOf(family, free),
			mergedSeconds: loadOf(family, free).seconds,
			mayStayWhole: !family.hasDropped && !hasCount,
		};
		assignments.set(family, assignment);
		for (const [count, items] of byCount) {
			if (items === free || items.length === 0) continue;
			const {seconds} = loadOf(family, items);
			batches
				.getOrInsertComputed(count, () => [])
				.push({family, assignment, items, seconds, shards: 0});
		}
	}

	const uncounted = (total ?? 0) - sum(batches.keys(), count => count?.shards ?? 0);
	for (const [count, members] of batches) {
		shareOut(members, count?.shards ?? uncounted);
		for (const {family, assignment, items, shards} of members) {
			yield;
			if (shards === 0) assignments.delete(family);
			else assignment.counted.push(packInto(family, items, shards));
			assignment.mayStayWhole = false;
		}
	}
	return assignments;
}

/** Gives each next shard to the batch whose shards are longest. One that gets none stays whole. */
function shareOut(batches: Batch[], total: number): void {
	for (const batch of batches) batch.shards = batch.assignment.mayStayWhole ? 0 : 1;
	const instances = sum(batches, ({items}) => items.length);
	let left = Math.min(total, instances) - sum(batches, ({shards}) => shards);

	for (const batch of descending(batches, ({seconds}) => seconds)) {
		if (left <= 0 || batch.shards > 0) continue;
		batch.shards = 1;
		left--;
	}
	for (; left > 0; left--) {
		const longest = minBy(batches, ({items, shards, seconds}) =>
			shards < items.length ? -seconds / shards : Infinity,
		);
		if (longest) longest.shards++;
	}
}

/** Each source is dealt out by itself. Merged files, with one instance each, are dealt together. */
function moduloShards(family: Family, count: number, countOf: CountOf): Item[][] {
	const bySource = groupBy(family.items, item => (family.isMerged ? undefined : item.source));
	const batches = [...bySource.values()].flatMap(items => [...groupBy(items, countOf)]);
	return batches.flatMap(([own, items]) => {
		const wanted = own?.shards ?? count;
		if (family.isMerged) {
			const dealt = groupBy(items.entries(), ([index]) => index % wanted);
			return Array.from(dealt.values(), entries => entries.map(([, item]) => item));
		}
		const byId = new Map(items.map(item => [item.instance.id, item]));
		const rows = largest(items, item => item.instance.index + 1);
		const instances = items.map(item => item.instance);
		return splitByModulo(instances, Math.min(wanted, rows)).map(shard =>
			shard.flatMap(({id}) => byId.get(id) ?? []),
		);
	});
}
