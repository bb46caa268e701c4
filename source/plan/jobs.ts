import {doubts, fingerprintOf} from '../cost/certainty.ts';
import {sum} from '../support/collections.ts';
import {loadOf} from './shard-load.ts';
import type {Certainty, Family, Forecast, Item, Job, Load, Timing} from './types.ts';

/** Each is an empty file until an edit needs it. */
const sparesPerSwap = 3;

const fewMergedFiles = 32;

/** Three empty compiles would eat a tenth of what a few merged files gain. */
export function sparesOf(families: Family[]): number {
	const areFewAndMerged =
		families.every(family => family.isMerged) &&
		sum(families, family => family.sources.length) <= fewMergedFiles;
	return areFewAndMerged ? 1 : sparesPerSwap;
}

/**
 * Every compile that holds instances, whether it is one of our shards or a file of the project's.
 */
export const instanceJobs = ({jobs}: Pick<Forecast, 'jobs'>): Job[] =>
	jobs.filter(({kind}) => kind === 'shard' || kind === 'whole');

/** A job that compiles no source. It needs too little memory to count. */
export const stepJob = (name: string, seconds: number, {basis, doubt}: Certainty): Job => ({
	kind: 'step',
	name,
	target: name,
	seconds,
	cpuSeconds: seconds,
	basis,
	doubt,
	bytes: 0,
	setupSeconds: 0,
	items: [],
});

const settledJobs = new WeakMap<Item[], Job>();

/** Remembers `shardJob` for the shards of a plan, whose items no longer change. */
export const settledJob = (family: Family, items: Item[]): Job =>
	settledJobs.getOrInsertComputed(items, () => shardJob(family, items));

/** A compile that ran is priced by its own time, and any other by the model. */
export function shardJob(family: Family, items: Item[]): Job {
	const {target, pool, cores, setup, leanFactor} = family;
	const modelled = loadOf(family, items);
	const timed = family.timed.size > 0 ? family.timed.get(fingerprintOfItems(items)) : undefined;
	const {asPlanned, withoutLean} = timed ?? {};
	const unmeasured = timed ? converted : certaintyOf(family, items);
	const timing = (measured: Load | undefined, estimate: number): Timing => {
		const seconds = measured?.seconds ?? estimate;
		const {basis, doubt} = measured ? exact : unmeasured;
		return {seconds, cpuSeconds: seconds * cores, basis, doubt};
	};

	const planned = timing(
		asPlanned,
		withoutLean ? withoutLean.seconds * leanFactor : modelled.seconds,
	);
	return {
		kind: 'shard',
		name: items[0]?.list ?? 'empty shard',
		target,
		pool,
		seconds: planned.seconds,
		cpuSeconds: planned.cpuSeconds,
		basis: planned.basis,
		doubt: planned.doubt,
		// Ninja's log gives times only.
		bytes: asPlanned?.bytes || withoutLean?.bytes || modelled.bytes,
		setupSeconds: Math.min(planned.seconds, setup.seconds + (items[0]?.shares[0].seconds ?? 0)),
		withoutLean: leanFactor < 1 ? timing(withoutLean, planned.seconds / leanFactor) : undefined,
		items,
		family,
	};
}

const exact: Certainty = {basis: 'measured', doubt: doubts.measured};
const converted: Certainty = {basis: 'learned', doubt: doubts.converted};

const fingerprintOfItems = (items: Item[]): string =>
	fingerprintOf(items.map(item => item.instance.id));

/** A shard counts as learned when most of its rows are. */
function certaintyOf({setup}: Family, items: Item[]): Certainty {
	if (items.length === 0) return setup;
	const guessed = sum(items, item => Number(item.group.basis === 'guessed'));
	return {
		basis: guessed > items.length / 2 ? 'guessed' : 'learned',
		doubt: sum(items, item => item.group.doubt) / items.length,
	};
}
