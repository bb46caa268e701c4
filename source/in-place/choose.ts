import type {BuiltSource} from '../lists/sources.ts';
import type {Instance} from '../model/instance.ts';
import {shardJob} from '../plan/jobs.ts';
import {score} from '../plan/refine.ts';
import {forecast} from '../plan/simulate.ts';
import {Slots} from '../plan/slots.ts';
import type {Family, Job, Limits, Workload} from '../plan/types.ts';
import {groupBy, largest, minBy, type NonEmpty, range, sum} from '../support/collections.ts';

/** One way for the project to split a source itself: the instances of each file, in order. */
export type Split = Instance[][];

/** The compile of some instances of one source. */
export type Price = (instances: Instance[]) => Job;

/** A source, and the splits that it could have, fewest files first. */
export type Candidate = {source: BuiltSource; price: Price; splits: NonEmpty<Split>};

export type Chosen = {splits: Map<BuiltSource, Split>; secondsBefore: number; secondsAfter: number};

type PricedSplit = {split: Split; durations: number[]};

type Picks = Map<BuiltSource, PricedSplit>;

/** Counts the instances that a choice turns off too, since the project's own build has them all. */
export function priceIn(family: Family): Price {
	const items = new Map(family.whole.flatMap(job => job.items).map(one => [one.instance.id, one]));
	return instances => {
		const own = instances.flatMap(({id}) => items.get(id) ?? []);
		return shardJob(family, own);
	};
}

/** Picks a split for each source, by simulating the project's own build. */
export function chooseSplits(candidates: Candidate[], workload: Workload, limits: Limits): Chosen {
	const before = forecast(workload, new Map(), limits);
	const simulate = simulator(before.jobs, limits.jobs);
	const options = new Map(candidates.map(candidate => [candidate.source, priceSplits(candidate)]));

	// Splitting one of two equal files gains nothing, so start from the best count for all of them.
	const mostOptions = largest(options.values(), splits => splits.length);
	const uniform = range(mostOptions).map(index => pickAt(options, index));
	const picks = minBy(uniform, tried => simulate(tried).merit) ?? pickAt(options, 0);
	for (const [source, splits] of options) {
		const best = minBy(splits, split => simulate(picks.set(source, split)).merit);
		picks.set(source, best);
	}
	return {
		splits: new Map(Array.from(picks, ([source, {split}]) => [source, split])),
		secondsBefore: before.wallSeconds,
		secondsAfter: simulate(picks).wallSeconds,
	};
}

function priceSplits({splits: [first, ...rest], price}: Candidate): NonEmpty<PricedSplit> {
	const priced = (split: Split): PricedSplit => ({
		split,
		durations: split.map(instances => price(instances).seconds),
	});
	return [priced(first), ...rest.map(priced)];
}

/** Each source's option at an index, or its last. */
function pickAt(options: Map<BuiltSource, NonEmpty<PricedSplit>>, index: number): Picks {
	const picks: Picks = new Map();
	for (const [source, splits] of options)
		picks.set(source, splits[Math.min(index, splits.length - 1)] ?? splits[0]);
	return picks;
}

function simulator(jobs: Job[], slotCount: number) {
	const bySource = [...groupBy(jobs, job => job.source ?? job).values()];
	return (picks: Picks): {wallSeconds: number; merit: number} => {
		const durations = bySource.flatMap(own => {
			const [{source}] = own;
			const picked = source && picks.get(source);
			return picked ? picked.durations : own.map(job => job.seconds);
		});
		const slots = new Slots(slotCount);
		for (const seconds of durations) slots.run(seconds);
		const meanLoad = sum(durations, seconds => seconds) / slotCount;
		return {wallSeconds: slots.latest, merit: score(slots.latest, meanLoad)};
	};
}
