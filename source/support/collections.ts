/** An array whose first item is known to exist. */
export type NonEmpty<Item> = [Item, ...Item[]];

export const isNonEmpty = <Item>(items: Item[]): items is NonEmpty<Item> => items.length > 0;

/** `Map.groupBy`, with a type that knows that no group is empty. */
export const groupBy = <Item, Key>(
	items: Iterable<Item>,
	keyOf: (item: Item) => Key,
): Map<Key, NonEmpty<Item>> => Map.groupBy(items, item => keyOf(item)) as Map<Key, NonEmpty<Item>>;

/** The first item for each key, in order. */
export const uniqueBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] =>
	Array.from(groupBy(items, keyOf).values(), ([first]) => first);

export function sum<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
	let total = 0;
	for (const item of items) total += valueOf(item);
	return total;
}

/** Zero for no items. */
export function largest<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
	let most = 0;
	for (const item of items) most = Math.max(most, valueOf(item));
	return most;
}

/** The first item with the lowest value. */
export function minBy<Item>(items: NonEmpty<Item>, valueOf: (item: Item) => number): Item;
export function minBy<Item>(
	items: Iterable<Item>,
	valueOf: (item: Item) => number,
): Item | undefined;
export function minBy<Item>(
	items: Iterable<Item>,
	valueOf: (item: Item) => number,
): Item | undefined {
	let best: Item | undefined;
	let lowest = Infinity;
	for (const item of items) {
		const value = valueOf(item);
		if (best === undefined || value < lowest) {
			best = item;
			lowest = value;
		}
	}
	return best;
}

export const descending = <Item>(items: Iterable<Item>, valueOf: (item: Item) => number): Item[] =>
	[...items].sort((a, b) => valueOf(b) - valueOf(a));

export const median = (values: number[]): number | undefined =>
	values.toSorted((a, b) => a - b)[values.length >> 1];

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

export const range = (length: number): number[] => Array.from({length}, (_, index) => index);

export const clamp = (value: number, low: number, high: number): number =>
	Math.max(low, Math.min(high, value));

/** How many of the ascending values are at most `limit`. */
export function countUpTo(sorted: readonly number[], limit: number): number {
	let low = 0;
	let high = sorted.length;
	while (low < high) {
		const middle = (low + high) >> 1;
		const value = sorted[middle];
		if (value !== undefined && value <= limit) low = middle + 1;
		else high = middle;
	}
	return low;
}
