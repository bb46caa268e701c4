import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import {largest, minBy, sum, unique} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {assign} from './assign.ts';
import {driftOf, originsOf} from './drift.ts';
import {loadOf} from './jobs.ts';
import {layoutOf, type Problem, pour} from './pour.ts';
import {refine, score} from './refine.ts';
import {affordableJobs, forecast, lowerBound, usableMemory} from './simulate.ts';
import type {Bound, Family, Forecast, Item, Layout, Limits, Workload} from './types.ts';

export type PlanRequest = {
	workload: Workload;
	choices: Choices;
	limits: Limits;
	/** Families that keep what they have: these shards, or no shards. */
	pinned?: Map<Family, Item[][] | undefined>;
	/** The shards that were built, and so measured. A new plan moves no more of their rows than pays. */
	built?: Layout;
	/** For a key press: the last plan of this workload, whose families are kept unless their counts changed. */
	draftFrom?: Plan;
	/** One pass, with no search. */
	isQuick?: boolean;
};

export type Plan = Forecast & {layout: Layout; bound: Bound; choices: Choices};

const largestShardBytes = 6 * 2 ** 30;

/** Less than this is noise, and not worth a swap. */
const worthwhileGain = 0.03;
const deadlineFactors = [
	1, 1.01, 1.025, 1.05, 1.08, 1.12, 1.17, 1.23, 1.3, 1.4, 1.55, 1.75, 2, 2.5, 3.2,
];
const quickFactor = 1.05;
/** The search stops this close to the lower bound. */
const closeEnough = 1.03;
/** In instances poured, which keeps a large project's search short. */
const pouringBudget = 170_000;

export const makePlan = (request: PlanRequest): Plan => finish(searchPlan(request));

export function* searchPlan(request: PlanRequest): Steps<Plan> {
	const {workload, choices, limits, draftFrom, built = new Map<Family, Item[][]>()} = request;
	const hasSameLimits =
		draftFrom &&
		draftFrom.choices.jobs === choices.jobs &&
		draftFrom.choices.memory === choices.memory;
	const bound = hasSameLimits ? draftFrom.bound : lowerBound(workload, limits);
	const pinned = new Map([
		...(request.pinned ?? []),
		...(draftFrom ? unaffected(draftFrom, request) : []),
	]);
	const open = workload.families.filter(
		family => !pinned.has(family) && (family.items.length > 0 || family.hasDropped),
	);
	yield;
	const assignments = yield* assign(open, choices);
	for (const [family, frozen] of pinned)
		if (frozen) assignments.set(family, {counted: [], frozen, free: [], mayStayWhole: false});

	const jobs = hasSameLimits
		? Math.min(limits.jobs, draftFrom.safeJobs)
		: affordableJobs(workload, limits);
	const problem: Problem = {
		workload,
		assignments,
		jobs,
		shardBytes: Math.min(largestShardBytes, usableMemory(limits) / jobs),
		evenShare: bound.workSeconds / jobs,
		origins: originsOf(new Map([...built].filter(([family]) => !pinned.has(family)))),
	};
	const judge = (layout: Layout): Plan => ({
		...forecast(workload, layout, limits),
		layout,
		bound,
		choices,
	});
	const merit = ({wallSeconds, cpuSeconds, shards}: Plan): number => {
		const drift = sum(shards, ({family, items}) => driftOf(family!, items, problem.origins));
		return score(wallSeconds + drift / jobs, cpuSeconds / limits.jobs);
	};
	if (draftFrom)
		return judge(
			layoutOf(
				problem,
				yield* pour(
					problem,
					(draftFrom.wallSeconds * bound.seconds) / (draftFrom.bound.seconds || 1),
					true,
				),
			),
		);

	if (request.isQuick)
		return judge(layoutOf(problem, yield* pour(problem, bound.seconds * quickFactor, true)));

	const freeItems = sum(assignments.values(), assignment => assignment.free.length);
	const attempts = freeItems === 0 ? 1 : Math.max(2, Math.floor(pouringBudget / freeItems));
	const trials = deadlineFactors.flatMap(factor =>
		[true, false].map(splitsGroups => ({factor, splitsGroups})),
	);
	const schedule =
		attempts >= trials.length
			? trials
			: trials
					.filter(({splitsGroups}, index) => splitsGroups && index % 4 === 2)
					.slice(0, attempts);
	const candidates: Array<{poured: Layout; plan: Plan}> = [];
	for (const {factor, splitsGroups} of schedule) {
		const poured = yield* pour(problem, bound.seconds * factor, splitsGroups);
		yield;
		candidates.push({poured, plan: judge(layoutOf(problem, poured))});
		if (
			attempts < trials.length &&
			candidates.at(-1)!.plan.wallSeconds <= bound.seconds * closeEnough
		)
			break;
	}
	const best = minBy(candidates, ({plan}) => merit(plan))!;
	const reusable = [...built].filter(
		([family, shards]) =>
			assignments.get(family)?.free.length === family.items.length &&
			shards.every(items => loadOf(family, items).bytes <= problem.shardBytes),
	);
	const finalists: Plan[] = [];
	for (const start of [
		...(reusable.length > 0 ? [new Map([...best.poured, ...reusable])] : []),
		best.poured,
	]) {
		const refined = yield* refine(problem, start);
		finalists.push(
			start === best.poured ? best.plan : judge(layoutOf(problem, start)),
			...(refined ? [judge(refined)] : []),
		);
	}
	const plan = minBy(finalists, merit)!;

	const required = [...plan.layout].filter(([family]) => !assignments.get(family)!.mayStayWhole);
	const untouched = judge(new Map(required));
	const fitsMemory =
		largest(untouched.jobs, job => job.bytes) <=
		Math.max(
			usableMemory(limits),
			largest(plan.jobs, job => job.bytes),
		);
	return fitsMemory && untouched.wallSeconds * (1 - worthwhileGain) <= plan.wallSeconds
		? untouched
		: plan;
}

function unaffected(
	draft: Plan,
	{workload, choices}: PlanRequest,
): Array<[Family, Item[][] | undefined]> {
	const [before = {}, now = {}] = [draft.choices.listShards, choices.listShards];
	const names = unique([...Object.keys(before), ...Object.keys(now)]).filter(
		name => before[name] !== now[name],
	);
	const isShared = (['shards', 'strategy', 'jobs', 'memory'] as const).some(
		name => choices[name] !== draft.choices[name],
	);
	if (isShared || names.some(name => parsePrecision(name))) return [];
	const changed = workload.lists.filter(({name}) => names.includes(name));
	const sources = new Set(changed.flatMap(list => list.sources));
	return workload.families
		.filter(family => !family.sources.some(source => sources.has(source)))
		.map(family => [family, draft.layout.get(family)]);
}
