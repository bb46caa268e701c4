import {splitByModulo} from '../lists/modulo/format.ts';
import {precisionsOf} from '../lists/precision.ts';
import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import {cached, descending, groupBy, largest, minBy, range, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {loadOf} from './jobs.ts';
import {packInto} from './pack.ts';
import type {Assignment} from './pour.ts';
import type {Family, Item} from './types.ts';

export const defaultModuloShards = 8;

type CountedAs = (item: Item) => string | undefined;

/** The name under which the user fixed an instance's shard count: its list, or else its precision. */
function countedAs(counts: Record<string, number>): CountedAs {
	const namesPrecisions = Object.keys(counts).some(name => parsePrecision(name));
	return ({list, source, instance}) => {
		if (Object.hasOwn(counts, list)) return list;
		return namesPrecisions
			? precisionsOf(source, instance).find(name => Object.hasOwn(counts, name))
			: undefined;
	};
}

/** Settles what the strategy and the user's counts decide, and leaves the rest to the packer. */
export function* assign(
	families: Family[],
	{strategy = 'balanced', shards: total, listShards = {}}: Choices,
): Steps<Map<Family, Assignment>> {
	const nameOf = countedAs(listShards);
	const frozen = (shards: Item[][]): Assignment => ({
		counted: [],
		frozen: shards.filter(items => items.length > 0),
		free: [],
		mayStayWhole: false,
	});
	if (strategy === 'none') {
		// Only a swap can drop instances, so such a family gets one shard for each file that it had.
		const kept = (family: Family): Item[][] => {
			const items = new Set(family.items);
			return family.whole.map(job => job.items.filter(item => items.delete(item)));
		};
		return new Map(
			families.filter(family => family.hasDropped).map(family => [family, frozen(kept(family))]),
		);
	}
	if (strategy === 'modulo')
		return new Map(
			families.map(family => [
				family,
				frozen(moduloShards(family, total ?? defaultModuloShards, listShards, nameOf)),
			]),
		);

	const assignments = new Map<Family, Assignment>();
	const batches = new Map<string | undefined, Batch[]>();
	for (const family of families) {
		const byList = family.items.some(nameOf)
			? groupBy(family.items, nameOf)
			: new Map([[undefined, family.items]]);
		const free = total === undefined ? (byList.get(undefined) ?? []) : [];
		assignments.set(family, {
			counted: [],
			frozen: [],
			free,
			mayStayWhole: !family.hasDropped && byList.size === 1 && byList.has(undefined),
		});
		for (const [list, items] of byList) {
			if (items.length > 0 && (list !== undefined || total !== undefined))
				cached(batches, list, () => []).push({
					family,
					items,
					count: 0,
					seconds: loadOf(family, items).seconds,
				});
		}
	}
	const fixedTotal = sum(batches.keys(), list => (list === undefined ? 0 : listShards[list]!));
	for (const [list, members] of batches) {
		shareOut(
			members,
			list === undefined ? total! - fixedTotal : listShards[list]!,
			family => !assignments.get(family)!.mayStayWhole,
		);
		for (const {family, items, count} of members) {
			yield;
			const assignment = assignments.get(family)!;
			if (count === 0) assignments.delete(family);
			else
				Object.assign(assignment, {
					counted: [...assignment.counted, packInto(items, count)],
					mayStayWhole: false,
				});
		}
	}
	return assignments;
}

type Batch = {family: Family; items: Item[]; count: number; seconds: number};

/** Gives each next shard to the batch whose shards are longest. A batch that gets none stays whole. */
function shareOut(batches: Batch[], total: number, needsOne: (family: Family) => boolean): void {
	for (const batch of batches) batch.count = Number(needsOne(batch.family));
	for (const batch of descending(batches, ({seconds}) => seconds)
		.filter(({count}) => count === 0)
		.slice(0, Math.max(0, total - sum(batches, ({count}) => count))))
		batch.count = 1;
	const spare =
		Math.min(
			total,
			sum(batches, ({items}) => items.length),
		) - sum(batches, ({count}) => count);
	for (const _ of range(Math.max(0, spare))) {
		minBy(batches, ({items, count, seconds}) =>
			count < items.length ? -seconds / count : Infinity,
		)!.count++;
	}
}

function moduloShards(
	family: Family,
	count: number,
	listShards: Record<string, number>,
	nameOf: CountedAs,
): Item[][] {
	const byId = new Map(family.items.map(item => [item.instance.id, item]));
	return [...groupBy(family.items, item => item.source).values()].flatMap(items =>
		[...groupBy(items, nameOf)].flatMap(([list, members]) =>
			splitByModulo(
				members.map(item => item.instance),
				Math.min(
					list === undefined ? count : listShards[list]!,
					largest(members, item => item.instance.index + 1),
				),
			).map(instances => instances.map(({id}) => byId.get(id)!)),
		),
	);
}
