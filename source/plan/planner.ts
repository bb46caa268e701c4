import {splitByModulo} from '../lists/modulo/format.ts';
import type {Choices} from '../project/settings.ts';
import {cached, descending, groupBy, largest, minBy, range, sum} from '../support/collections.ts';
import {loadOf} from './jobs.ts';
import {packInto} from './pack.ts';
import {type Assignment, layoutOf, type Problem, pour} from './pour.ts';
import {refine, score} from './refine.ts';
import {affordableJobs, forecast, lowerBound, usableMemory} from './simulate.ts';
import type {Bound, Family, Forecast, Item, Layout, Limits, Workload} from './types.ts';

export type PlanRequest = {
	workload: Workload;
	choices: Choices;
	limits: Limits;
	/** Families that keep what they have: these shards, or no shards. */
	pinned?: Map<Family, Item[][] | undefined>;
	/** For a key press: the last plan of this workload, whose families are kept unless their counts changed. */
	draftFrom?: Plan;
};

export type Plan = Forecast & {layout: Layout; bound: Bound; choices: Choices};

const largestShardBytes = 6 * 2 ** 30;
const defaultModuloShards = 8;
/** Less than this is noise, and not worth a swap. */
const worthwhileGain = 0.03;
const deadlineFactors = [1, 1.01, 1.025, 1.05, 1.08, 1.12, 1.17, 1.23, 1.3, 1.4, 1.55, 1.75, 2, 2.5, 3.2];
/** The search stops this close to the lower bound. */
const closeEnough = 1.03;
/** In instances poured, which keeps a large project's search short. */
const pouringBudget = 170_000;

export function makePlan(request: PlanRequest): Plan {
	const {workload, choices, limits, draftFrom} = request;
	const bound = draftFrom?.bound ?? lowerBound(workload, limits);
	const pinned = new Map([...(request.pinned ?? []), ...(draftFrom ? unaffected(draftFrom, request) : [])]);
	const open = workload.families.filter(
		family => !pinned.has(family) && (family.items.length > 0 || family.hasDropped),
	);
	const assignments = assign(open, choices);
	for (const [family, frozen] of pinned)
		if (frozen) assignments.set(family, {counted: [], frozen, free: [], mayStayWhole: false});

	const jobs = draftFrom ? Math.min(limits.jobs, draftFrom.safeJobs) : affordableJobs(workload, limits);
	const problem: Problem = {
		workload,
		assignments,
		jobs,
		shardBytes: Math.min(largestShardBytes, usableMemory(limits) / jobs),
		evenShare: bound.workSeconds / jobs,
	};
	const judge = (layout: Layout): Plan => ({...forecast(workload, layout, limits), layout, bound, choices});
	const merit = (plan: Plan): number => score(plan.wallSeconds, plan.cpuSeconds / limits.jobs);
	if (draftFrom) return judge(layoutOf(problem, pour(problem, draftFrom.wallSeconds, true)));

	const freeItems = sum(assignments.values(), assignment => assignment.free.length);
	const attempts = freeItems === 0 ? 1 : Math.max(2, Math.floor(pouringBudget / freeItems));
	const trials = deadlineFactors.flatMap(factor => [true, false].map(splitsGroups => ({factor, splitsGroups})));
	const schedule =
		attempts >= trials.length
			? trials
			: trials.filter(({splitsGroups}, index) => splitsGroups && index % 4 === 2).slice(0, attempts);
	const candidates: Array<{poured: Layout; plan: Plan}> = [];
	for (const {factor, splitsGroups} of schedule) {
		const poured = pour(problem, bound.seconds * factor, splitsGroups);
		candidates.push({poured, plan: judge(layoutOf(problem, poured))});
		if (attempts < trials.length && candidates.at(-1)!.plan.wallSeconds <= bound.seconds * closeEnough) break;
	}
	const best = minBy(candidates, ({plan}) => merit(plan))!;
	const refined = refine(problem, best.poured);
	const plan = minBy(refined ? [best.plan, judge(refined)] : [best.plan], merit)!;

	const required = [...plan.layout].filter(([family]) => !assignments.get(family)!.mayStayWhole);
	const untouched = judge(new Map(required));
	const fitsMemory =
		largest(untouched.jobs, job => job.bytes) <=
		Math.max(
			usableMemory(limits),
			largest(plan.jobs, job => job.bytes),
		);
	return fitsMemory && untouched.wallSeconds * (1 - worthwhileGain) <= plan.wallSeconds ? untouched : plan;
}

function unaffected(draft: Plan, {workload, choices}: PlanRequest): Array<[Family, Item[][] | undefined]> {
	if (choices.shards !== draft.choices.shards || choices.strategy !== draft.choices.strategy) return [];
	const changed = workload.lists.filter(({name}) => choices.listShards?.[name] !== draft.choices.listShards?.[name]);
	const sources = new Set(changed.flatMap(list => list.sources));
	return workload.families
		.filter(family => !family.sources.some(source => sources.has(source)))
		.map(family => [family, draft.layout.get(family)]);
}

function assign(
	families: Family[],
	{strategy = 'balanced', shards: total, listShards = {}}: Choices,
): Map<Family, Assignment> {
	const frozen = (shards: Item[][]): Assignment => ({
		counted: [],
		frozen: shards.filter(items => items.length > 0),
		free: [],
		mayStayWhole: false,
	});
	if (strategy === 'none') {
		// Only a swap can drop instances, so such a family gets one shard for each file that it had.
		const kept = (family: Family): Item[][] => {
			const items = new Set(family.items);
			return family.whole.map(job => job.items.filter(item => items.delete(item)));
		};
		return new Map(families.filter(family => family.hasDropped).map(family => [family, frozen(kept(family))]));
	}
	if (strategy === 'modulo')
		return new Map(
			families.map(family => [family, frozen(moduloShards(family, total ?? defaultModuloShards, listShards))]),
		);

	const assignments = new Map<Family, Assignment>();
	const batches = new Map<string | undefined, Batch[]>();
	for (const family of families) {
		const isCounted = (item: Item): boolean => Object.hasOwn(listShards, item.list);
		const byList = family.items.some(isCounted)
			? groupBy(family.items, item => (isCounted(item) ? item.list : undefined))
			: new Map([[undefined, family.items]]);
		const free = total === undefined ? (byList.get(undefined) ?? []) : [];
		assignments.set(family, {
			counted: [],
			frozen: [],
			free,
			mayStayWhole: !family.hasDropped && byList.size === 1 && byList.has(undefined),
		});
		for (const [list, items] of byList) {
			if (items.length > 0 && (list !== undefined || total !== undefined))
				cached(batches, list, () => []).push({family, items, count: 0, seconds: loadOf(family, items).seconds});
		}
	}
	const fixedTotal = sum(batches.keys(), list => (list === undefined ? 0 : listShards[list]!));
	for (const [list, members] of batches) {
		shareOut(
			members,
			list === undefined ? total! - fixedTotal : listShards[list]!,
			family => !assignments.get(family)!.mayStayWhole,
		);
		for (const {family, items, count} of members) {
			const assignment = assignments.get(family)!;
			if (count === 0) assignments.delete(family);
			else Object.assign(assignment, {counted: [...assignment.counted, packInto(items, count)], mayStayWhole: false});
		}
	}
	return assignments;
}

type Batch = {family: Family; items: Item[]; count: number; seconds: number};

/** Gives each next shard to the batch whose shards are longest. A batch that gets none stays whole. */
function shareOut(batches: Batch[], total: number, needsOne: (family: Family) => boolean): void {
	for (const batch of batches) batch.count = Number(needsOne(batch.family));
	for (const batch of descending(batches, ({seconds}) => seconds)
		.filter(({count}) => count === 0)
		.slice(0, Math.max(0, total - sum(batches, ({count}) => count))))
		batch.count = 1;
	const spare =
		Math.min(
			total,
			sum(batches, ({items}) => items.length),
		) - sum(batches, ({count}) => count);
	for (const _ of range(Math.max(0, spare))) {
		minBy(batches, ({items, count, seconds}) => (count < items.length ? -seconds / count : Infinity))!.count++;
	}
}

function moduloShards(family: Family, count: number, listShards: Record<string, number>): Item[][] {
	const byId = new Map(family.items.map(item => [item.instance.id, item]));
	const ownCount = (item: Item): string | undefined => (Object.hasOwn(listShards, item.list) ? item.list : undefined);
	return [...groupBy(family.items, item => item.source).values()].flatMap(items =>
		[...groupBy(items, ownCount)].flatMap(([list, members]) =>
			splitByModulo(
				members.map(item => item.instance),
				Math.min(
					list === undefined ? count : listShards[list]!,
					largest(members, item => item.instance.index + 1),
				),
			).map(instances => instances.map(({id}) => byId.get(id)!)),
		),
	);
}
