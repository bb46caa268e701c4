import {descending, groupBy, minBy, range, sum} from '../support/collections.ts';
import {type Part, partOf, partsOf} from './parts.ts';
import {costOfAdding, OpenShard} from './shard-load.ts';
import type {Family, Item, Load} from './types.ts';

/** Exactly `count` shards, or one for each instance. Parts are cut only to reach an even load. */
export function packInto(family: Family, items: Item[], count: number): Item[][] {
	const shardCount = Math.min(count, items.length);
	const pieces = cutParts(partsOf(family, items), shardCount);
	const shards = range(shardCount).map(() => new OpenShard(family.setup));
	const fairShare = costOfAdding(items).seconds / shardCount + family.setup.seconds;

	let empty = 0;
	for (const [index, piece] of descending(pieces, ({seconds}) => seconds).entries()) {
		const mustOpen = pieces.length - index <= shardCount - empty;
		const candidates = shards.slice(mustOpen ? empty : 0, empty + 1);
		const home = bestHome(candidates, piece, fairShare);
		if (home?.items.length === 0) empty++;
		home?.add(piece.items);
	}
	return shards.map(shard => shard.items);
}

/** The shard that ends first, where paying for a template again counts against one. */
function bestHome(shards: OpenShard[], {template, seconds}: Part, fairShare: number) {
	return minBy(shards, shard => {
		const repeated = shard.paid.has(template) ? 0 : template.seconds;
		const end = shard.seconds + repeated + seconds;
		const mixesTemplates = repeated > 0 && shard.items.length > 0;
		return mixesTemplates && end <= fairShare ? end + repeated : end;
	});
}

/** At least `count` pieces, none much above a fair share. */
function cutParts(parts: Part[], count: number): Part[] {
	const fairShare = sum(parts, part => part.seconds) / count;
	const cuts = parts.map(part => {
		const shares = Math.floor(part.seconds / fairShare) || 1;
		return {part, ways: Math.min(part.items.length, shares)};
	});
	for (let total = sum(cuts, cut => cut.ways); total < count; total++) {
		const divisible = cuts.filter(({part, ways}) => ways < part.items.length);
		const longest = minBy(divisible, ({part, ways}) => -part.seconds / ways);
		if (longest) longest.ways++;
	}
	return cuts.flatMap(({part, ways}) => (ways === 1 ? part : cutPart(part, ways)));
}

/** Between rows where there are enough, and else between their uses. */
function cutPart({template, items}: Part, ways: number): Part[] {
	const rows = [...groupBy(items, item => item.group).values()];
	const units = rows.length >= ways ? rows : items.map(item => [item]);
	const runs = groupBy(units.entries(), ([index]) => Math.floor((index * ways) / units.length));
	return Array.from(runs.values(), run =>
		partOf(
			template,
			run.flatMap(([, unit]) => unit),
		),
	);
}

export type Filled = {shard: OpenShard; rest: Part[]};

/**
 * One shard's worth: whole parts while they fit and then, with `cutsParts`, some of one more. A
 * part too large for any shard is always cut, and a shard always gets at least one instance.
 */
export function fillShard(setup: Load, parts: Part[], room: Load, cutsParts: boolean): Filled {
	const shard = new OpenShard(setup);
	const rest: Part[] = [];
	for (const part of parts) {
		const mayFit = shard.seconds + part.seconds <= room.seconds;
		// While parts are left over, another template is paid for only where it costs little.
		const isCheap = shard.paid.has(part.template) || part.template.seconds <= part.seconds / 2;
		if (mayFit && (isCheap || rest.length === 0) && shard.add(part.items, room)) continue;
		rest.push(...(shard.items.length === 0 ? takeSome(shard, part, room) : [part]));
	}

	const last = rest.findLastIndex(part => shard.paid.has(part.template));
	const smallest = rest[last];
	if (cutsParts && smallest) rest.splice(last, 1, ...takeSome(shard, smallest, room));
	return {shard, rest};
}

/** Returns what is left of the part. */
function takeSome(shard: OpenShard, part: Part, room: Load): Part[] {
	const taken = part.items.findIndex(
		item => !shard.add([item], shard.items.length > 0 ? room : undefined),
	);
	if (taken === 0) return [part];
	return taken < 0 ? [] : [partOf(part.template, part.items.slice(taken))];
}
