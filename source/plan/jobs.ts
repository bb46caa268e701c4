import type {Basis} from '../cost/types.ts';
import {cached} from '../support/collections.ts';
import type {Family, Forecast, Group, Item, Job, Load} from './types.ts';

/** Each is an empty file until an edit needs it. */
export const sparesPerSwap = 3;

/** Set-up, plus each distinct group, plus each instance. */
export function loadOf(family: Family, items: Item[]): Load {
	let {seconds, bytes} = family.setup;
	const groups = new Set<Group>();
	for (const item of items) {
		seconds += item.seconds;
		bytes += item.bytes;
		if (groups.has(item.group)) continue;
		groups.add(item.group);
		seconds += item.group.seconds;
		bytes += item.group.bytes;
	}
	return {seconds, bytes};
}

/** Every compile that holds instances, whether it is one of our shards or a file of the project's. */
export const instanceJobs = ({jobs}: Forecast): Job[] =>
	jobs.filter(({kind}) => kind === 'shard' || kind === 'whole');

const jobsByItems = new WeakMap<Item[], Job>();

/** For the shards of a plan, whose instances no longer change. */
export const settledJob = (family: Family, items: Item[]): Job =>
	cached(jobsByItems, items, () => shardJob(family, items));

export function shardJob(family: Family, items: Item[]): Job {
	const {seconds, bytes} = loadOf(family, items);
	const rests = (basis: Basis): boolean =>
		family.setup.basis === basis || items.some(item => item.group.basis === basis);
	const basis = rests('guessed') ? 'guessed' : rests('learned') ? 'learned' : 'measured';
	const {target, cores, setup} = family;
	return {
		kind: 'shard',
		name: items[0]?.list ?? 'empty shard',
		target,
		seconds,
		bytes,
		cpuSeconds: seconds * cores,
		setupSeconds: setup.seconds,
		basis,
		items,
		family,
	};
}
