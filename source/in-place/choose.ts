import type {BuiltSource} from '../lists/sources.ts';
import type {Instance} from '../model/instance.ts';
import {shardJob} from '../plan/jobs.ts';
import {score} from '../plan/refine.ts';
import {forecast} from '../plan/simulate.ts';
import {Slots} from '../plan/slots.ts';
import type {Family, Item, Job} from '../plan/types.ts';
import {groupBy, largest, minBy, range, sum} from '../support/collections.ts';
import type {Planning} from '../workspace/planning.ts';

/** One way for the project to split a source itself: the instances of each file, in order. */
export type Split = Instance[][];

export type Chosen = {splits: Map<BuiltSource, Split>; secondsBefore: number; secondsAfter: number};

/** Prices any part of a source, with none of it turned off. */
export function pricer({workload}: Planning): (source: BuiltSource, instances: Instance[]) => Job {
	const families = new Map<BuiltSource, Family>(
		workload.families.flatMap(family => family.sources.map(source => [source, family] as const)),
	);
	const items = new Map<string, Item>(
		workload.families.flatMap(family =>
			family.whole.flatMap(job => job.items.map(item => [item.instance.id, item] as const)),
		),
	);
	return (source, instances) =>
		shardJob(
			families.get(source)!,
			instances.flatMap(({id}) => items.get(id) ?? []),
		);
}

/** Picks a split for each source, by simulating the project's own build. Options are ordered by their count. */
export function chooseSplits(planning: Planning, options: Map<BuiltSource, Split[]>): Chosen {
	const {workload, limits} = planning;
	const price = pricer(planning);
	const {jobs, wallSeconds: secondsBefore} = forecast(workload, new Map(), limits);
	const steps = [...groupBy(jobs, job => job.source ?? job).values()];
	const priced = new Map(
		Array.from(options, ([source, splits]) => [
			source,
			splits.map(split => split.map(instances => price(source, instances).seconds)),
		]),
	);
	const simulate = (picks: Map<BuiltSource, number>): {wall: number; merit: number} => {
		const durations = steps.flatMap(
			step =>
				priced.get(step[0]!.source!)?.[picks.get(step[0]!.source!)!] ??
				step.map(job => job.seconds),
		);
		const slots = new Slots(limits.jobs);
		for (const seconds of durations) slots.run(seconds);
		return {
			wall: slots.latest,
			merit: score(slots.latest, sum(durations, seconds => seconds) / limits.jobs),
		};
	};

	// Splitting one of two equal files gains nothing, so the search starts from the best count for all of them.
	const uniform = range(largest(options.values(), splits => splits.length)).map(
		index =>
			new Map(
				Array.from(options, ([source, splits]) => [source, Math.min(index, splits.length - 1)]),
			),
	);
	const picks =
		minBy(uniform, candidate => simulate(candidate).merit) ?? new Map<BuiltSource, number>();
	for (const [source, splits] of options)
		picks.set(
			source,
			minBy(range(splits.length), index => simulate(picks.set(source, index)).merit)!,
		);
	return {
		splits: new Map(Array.from(picks, ([source, index]) => [source, options.get(source)![index]!])),
		secondsBefore,
		secondsAfter: simulate(picks).wall,
	};
}
