import {groupBy, minBy, range, sum} from '../support/collections.ts';
import {loadOf} from './jobs.ts';
import type {Family, Item, Load} from './types.ts';

/** Instances of one group, with the cost of adding them to a shard that lacks the group. */
export type Part = Load & {items: Item[]};

const partOf = (items: Item[]): Part => ({
	items,
	seconds: items[0]!.group.seconds + sum(items, item => item.seconds),
	bytes: items[0]!.group.bytes + sum(items, item => item.bytes),
});

/** Orders 0, 8, 4, 12, 2, ...: any run of it samples a list evenly. */
function scattered(index: number): number {
	let position = 0;
	for (let bit = 0.5; index > 0; bit /= 2, index >>= 1) position += (index & 1) * bit;
	return position;
}

/** Dearest first. Neighbouring rows tend to cost alike, so rows whose costs are only guessed are scattered. */
export function partsOf(items: Item[]): Part[] {
	return Array.from(groupBy(items, item => item.group).values(), (members, index) => ({
		...partOf(members),
		tie: scattered(index),
	})).sort((a, b) => b.seconds - a.seconds || a.tie - b.tie);
}

/** Exactly `count` shards, or one per instance where there are fewer. Groups are split only to reach an even load. */
export function packInto(items: Item[], count: number): Item[][] {
	const shardCount = Math.min(count, items.length);
	const parts = partsOf(items);
	const fairShare = sum(parts, part => part.seconds) / shardCount;
	const ways = parts.map(part =>
		Math.min(part.items.length, Math.max(1, Math.floor(part.seconds / fairShare))),
	);
	for (let total = sum(ways, way => way); total < shardCount; total++) {
		ways[
			minBy(
				range(parts.length).filter(index => ways[index]! < parts[index]!.items.length),
				index => -parts[index]!.seconds / ways[index]!,
			)!
		]!++;
	}
	const pieces = parts.flatMap((part, index) =>
		range(ways[index]!).map(way =>
			partOf(part.items.filter((_, position) => position % ways[index]! === way)),
		),
	);
	const shards = range(shardCount).map(() => ({seconds: 0, items: [] as Item[]}));
	for (const piece of pieces.sort((a, b) => b.seconds - a.seconds)) {
		const lightest = minBy(shards, shard => shard.seconds)!;
		lightest.seconds += piece.seconds;
		lightest.items.push(...piece.items);
	}
	return shards.map(shard => shard.items);
}

/**
 * Takes one shard's worth from `parts`, which it shortens: whole groups while they fit, then, if `splitsGroups`, some of
 * one more. A group too large for any shard is always split, and a shard always gets at least one instance.
 */
export function fillShard(
	family: Family,
	parts: Part[],
	room: Load,
	splitsGroups: boolean,
): Item[] {
	let {seconds, bytes} = family.setup;
	const items: Item[] = [];
	const take = (part: Part): boolean => {
		if (seconds + part.seconds > room.seconds || bytes + part.bytes > room.bytes) return false;
		seconds += part.seconds;
		bytes += part.bytes;
		items.push(...part.items);
		return true;
	};
	const takeSome = (index: number): void => {
		const all = parts[index]!.items;
		let count = 0;
		for (let taken = {...all[0]!.group}; count < all.length; count++) {
			taken = {
				...taken,
				seconds: taken.seconds + all[count]!.seconds,
				bytes: taken.bytes + all[count]!.bytes,
			};
			const fits = seconds + taken.seconds <= room.seconds && bytes + taken.bytes <= room.bytes;
			if (!fits && (count > 0 || items.length > 0)) break;
		}
		if (count === 0) return;
		items.push(...all.slice(0, count));
		({seconds, bytes} = loadOf(family, items));
		parts.splice(index, 1);
		if (count === all.length) return;
		const rest = partOf(all.slice(count));
		const place = parts.findIndex(part => part.seconds < rest.seconds);
		parts.splice(place < 0 ? parts.length : place, 0, rest);
	};

	if (take(parts[0]!)) parts.shift();
	else takeSome(0);
	let kept = 0;
	for (const part of parts) if (!take(part)) parts[kept++] = part;
	parts.length = kept;
	if (splitsGroups && parts.length > 0) takeSome(parts.length - 1);
	return items;
}
