import {descending, groupBy, sum} from '../support/collections.ts';
import {costOfAdding} from './shard-load.ts';
import type {Family, Group, Item} from './types.ts';

/**
 * Instances that share enough to be packed as one, with their seconds once the template is paid.
 */
export type Part = {items: Item[]; template: Group; seconds: number};

/**
 * A shape that costs less than this share of one of its rows is no reason to keep rows together.
 */
const bindingShare = 0.25;

/**
 * One template after another, and its dearest parts first. Neighbouring rows tend to cost alike, so
 * those that are priced the same are scattered: an unknown dear stretch of a list then lands in
 * many shards. A part holds its row at every call, which spreads an unknown dear call in the same
 * way. Merged files keep their order, in which alike files stand side by side.
 */
export function partsOf({isMerged}: Pick<Family, 'isMerged'>, items: Item[]): Part[] {
	const byTemplate = groupBy(items, item => item.shares[0]);
	const lists = Array.from(byTemplate, ([template, members]) => {
		const parts = Array.from(groupBy(members, bondOf).values(), bound =>
			partOf(template, rowByRow(bound)),
		);
		return isMerged ? parts : descending(scattered(parts), part => part.seconds);
	});
	return descending(lists, parts => sum(parts, part => part.seconds)).flat();
}

export const partOf = (template: Group, items: Item[]): Part => ({
	items,
	template,
	seconds: costOfAdding(items, new Set([template])).seconds,
});

function bondOf({shares: [, shape, row], seconds}: Item): Group {
	return shape.seconds > bindingShare * (row.seconds + seconds) ? shape : row;
}

const rowByRow = (items: Item[]): Item[] =>
	items.length < 3 ? items : scattered([...groupBy(items, item => item.group).values()]).flat();

/** In the order 0, 8, 4, 12, 2, ...: any run of it samples the whole evenly. */
function scattered<Value>(values: Value[]): Value[] {
	return values
		.map((value, index) => ({value, place: mirroredBits(index)}))
		.sort((a, b) => a.place - b.place)
		.map(({value}) => value);
}

function mirroredBits(index: number): number {
	let fraction = 0;
	for (let bit = 0.5, rest = index; rest > 0; bit /= 2, rest >>= 1) fraction += (rest & 1) * bit;
	return fraction;
}
