import {descending, groupBy, sum, unique} from '../support/collections.ts';
import {shardJob} from './jobs.ts';
import type {Family, Item, Job} from './types.ts';

const familiesProbed = 3;
const samplePlaces = [0.2, 0.5, 0.8];
const mostUses = 6;

/** A few tiny shards of each of the largest families that were never timed. */
export function probeJobs(families: Family[]): Job[] {
	const untimed = families.filter(({timed, items}) => timed.size === 0 && items.length > 0);
	return descending(untimed, family => sum(family.whole, job => job.seconds))
		.slice(0, familiesProbed)
		.flatMap(family => samplesOf(family).map(items => shardJob(family, items)));
}

/**
 * One instance, one row at every call, and several rows at one call: enough to tell the costs
 * apart.
 */
function samplesOf({items}: Family): Item[][] {
	const rows = [...groupBy(items, item => item.group).values()];
	const spread = unique(samplePlaces.map(place => rows[Math.floor(place * rows.length)]));
	const middle = spread[Math.floor(spread.length / 2)] ?? [];
	const larger = [middle.slice(0, mostUses), spread.flatMap(row => row?.[0] ?? [])];
	return [middle.slice(0, 1), ...larger.filter(sample => sample.length > 1)];
}
