import {largest, sum} from '../support/collections.ts';
import {loadOf} from './jobs.ts';
import type {Family, Item, Layout} from './types.ts';

/*
 * A build measures each shard as a whole, and only estimates its rows. A plan that deals the rows anew loses what was
 * measured, and ends later than predicted, so the planner charges for the work that leaves its shard.
 */

/** The built shard that holds each instance. */
export type Origins = ReadonlyMap<Item, Item[]>;

/** The share of moved work that is expected to come back as imbalance. */
const riskOfMoving = 0.1;

export const originsOf = (built: Layout): Origins =>
	new Map([...built.values()].flat().flatMap(shard => shard.map(item => [item, shard] as const)));

/** In seconds of one job slot. A shard is taken to be the built one that gave it the most instances. */
export function driftOf(family: Family, items: Item[], origins: Origins): number {
	if (origins.size === 0) return 0;
	const counts = new Map<Item[], number>();
	for (const item of items) {
		const origin = origins.get(item);
		if (origin) counts.set(origin, (counts.get(origin) ?? 0) + 1);
	}
	const moved = sum(counts.values(), count => count) - largest(counts.values(), count => count);
	return (
		moved &&
		(riskOfMoving * (loadOf(family, items).seconds - family.setup.seconds) * moved) / items.length
	);
}
