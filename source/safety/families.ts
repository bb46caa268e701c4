import type {CheckedObject} from './types.ts';

/** A family is the objects that are tied together by the sources that they share. */
export function familiesOf<Item extends CheckedObject>(objects: Item[]): Item[][] {
	const holders = holdersBySource(objects);
	const waiting = new Set(objects.filter(({sources}) => sources.length > 0));
	const families: Item[][] = [];
	for (const first of waiting) {
		const family = new Set([first]);
		for (const member of family) {
			waiting.delete(member);
			for (const relative of member.sources.flatMap(source => holders.get(source) ?? []))
				family.add(relative);
		}

		families.push([...family]);
	}

	return families;
}

/** Those of the objects that hold a part of the same source as another of them does. */
export function sharingSources<Item extends CheckedObject>(objects: Item[]): Item[] {
	const shared = [...holdersBySource(objects).values()].filter(holders => holders.length > 1);
	return [...new Set(shared.flat())];
}

function holdersBySource<Item extends CheckedObject>(objects: Item[]): Map<string, Item[]> {
	const holders = new Map<string, Item[]>();
	for (const object of objects)
		for (const source of object.sources) holders.getOrInsertComputed(source, () => []).push(object);
	return holders;
}
