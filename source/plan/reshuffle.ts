import {largest, sum} from '../support/collections.ts';
import type {Item, Layout} from './types.ts';

/** The built shard that holds each instance. */
export type Origins = ReadonlyMap<Item, Item[]>;

/** The share of moved work that is expected to come back as imbalance. */
const riskOfMoving = 0.1;

export function originsOf(built: Layout): Origins {
	const shards = [...built.values()].flat();
	return new Map(shards.flatMap(shard => shard.map(item => [item, shard] as const)));
}

/**
 * A build measures each shard as a whole, and only estimates its rows. A plan that mixes the rows
 * of built shards loses what was measured and ends later than predicted, so it is charged these
 * seconds. A shard is taken to be the built one that gave it the most instances.
 */
export function reshuffleSeconds(items: Item[], workSeconds: number, origins: Origins): number {
	if (origins.size === 0 || items.length === 0) return 0;
	const counts = new Map<Item[], number>();
	for (const item of items) {
		const origin = origins.get(item);
		if (origin) counts.set(origin, (counts.get(origin) ?? 0) + 1);
	}
	const moved = sum(counts.values(), Number) - largest(counts.values(), Number);
	return (riskOfMoving * workSeconds * moved) / items.length;
}
