import {groupBy, largest, minBy, type NonEmpty, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {type Attempt, packToDeadline} from './deadline.ts';
import {searchJobs} from './order.ts';
import {type Problem, withFixedShards} from './problem.ts';
import {refine, score} from './refine.ts';
import {type Origins, originsOf, reshuffleSeconds} from './reshuffle.ts';
import {loadOf} from './shard-load.ts';
import {searchForecast} from './simulate.ts';
import type {Bound, Forecast, Layout, Limits, Workload} from './types.ts';

export type Candidate = Forecast & {layout: Layout};

export type Search = {
	/** One for each width, most promising first. */
	problems: NonEmpty<Problem>;
	limits: Limits;
	bound: Bound;
	/** The shards that were built. A new plan moves no more of their rows than pays. */
	built: Layout;
};

/** Deadlines, as multiples of the best that can be hoped for, the likelier first. */
const likeliestFactor = 1.05;
const otherFactors = [1.01, 1.17, 1.4, 1.025, 1.08, 1.12, 1, 1.23, 1.3, 1.55, 1.75, 2, 2.5, 3.2];
const attemptsForAWidth = [true, false].flatMap(cutsParts =>
	[likeliestFactor, ...otherFactors].map(factor => ({factor, cutsParts})),
);
const mostWidths = 8;
/** In instances packed and jobs simulated, which keeps the search of a large project short. */
const packingBudget = 100_000;
/** A large project's search stops this close to the best that can be hoped for. */
const closeEnough = 1.06;

export function* judge(workload: Workload, layout: Layout, limits: Limits): Steps<Candidate> {
	const jobs = yield* searchJobs(workload, layout);
	yield;
	return {...(yield* searchForecast(workload, jobs, limits)), layout};
}

/** One pass of the packer. */
export function* packOnce(problem: Problem, attempt: Attempt, limits: Limits): Steps<Packed> {
	const packed = yield* packToDeadline(problem, attempt);
	const candidate = yield* judge(problem.workload, withFixedShards(problem, packed), limits);
	return {problem, packed, candidate};
}

/** One pass, to the likeliest deadline. */
export const packQuickly = (problem: Problem, bound: Bound, limits: Limits): Steps<Packed> =>
	packOnce(problem, {deadline: hopeFor(problem, bound) * likeliestFactor, cutsParts: true}, limits);

type Packed = {problem: Problem; packed: Layout; candidate: Candidate};

/** The earliest that a plan of this width could end. */
const hopeFor = ({workSeconds, slots}: Problem, bound: Bound): number =>
	Math.max(bound.seconds, workSeconds / slots);

/** Packs to several widths and deadlines, and refines the best, and the built shards too. */
export function* searchLayouts(search: Search): Steps<Candidate> {
	const {limits, built} = search;
	const origins = originsOf(built);
	const merit = (candidate: Candidate): number => meritOf(candidate, origins, limits);
	const packings = yield* packToManyDeadlines(search);
	const winner = minBy(packings, ({candidate}) => merit(candidate));
	let best = winner.candidate;

	function* consider(layout: Layout | undefined): Steps<void> {
		if (!layout) return;
		const rival = yield* judge(winner.problem.workload, layout, limits);
		if (merit(rival) < merit(best)) best = rival;
	}

	const reusable = reusableShards(built, winner.problem);
	if (reusable.length > 0) {
		const start = new Map([...winner.packed, ...reusable]);
		yield* consider(withFixedShards(winner.problem, start));
		yield* consider(yield* refine(winner.problem, start, origins));
	}
	for (const {problem, packed} of finalistsOf(packings, winner, merit)) {
		yield* consider(yield* refine(problem, packed, origins));
	}
	return best;
}

/** The built shards of the families that the packer is free to change, where they fit in memory. */
function reusableShards(built: Layout, {assignments, shardBytes}: Problem) {
	return [...built].filter(([family, shards]) => {
		const free = assignments.get(family)?.free ?? [];
		const isAllFree = sum(free, part => part.items.length) === family.items.length;
		return isAllFree && shards.every(items => loadOf(family, items).bytes <= shardBytes);
	});
}

const widthsRefined = 3;
/** A shard this full was probably cut short by its share of the memory. */
const nearlyFull = 0.75;

/** Where memory shaped the best packing, refining may let another width overtake it. */
function finalistsOf(packings: Packed[], winner: Packed, merit: Merit): Packed[] {
	const heaviest = largest(winner.candidate.shards, job => job.bytes);
	if (heaviest < nearlyFull * winner.problem.shardBytes) return [winner];
	const meritOfPacking = ({candidate}: Packed): number => merit(candidate);
	const byWidth = groupBy(packings, ({problem}) => problem).values();
	const bestOfEach = Array.from(byWidth, same => minBy(same, meritOfPacking));
	return bestOfEach.sort((a, b) => meritOfPacking(a) - meritOfPacking(b)).slice(0, widthsRefined);
}

type Merit = (candidate: Candidate) => number;

/** Lower is better. A layout that was not measured must win by more than its doubt. */
function meritOf(candidate: Candidate, origins: Origins, {jobs}: Limits): number {
	const {wallSeconds, cpuSeconds, shards, doubt, slots} = candidate;
	const reshuffled = sum(shards, ({items, seconds, setupSeconds}) =>
		reshuffleSeconds(items, seconds - setupSeconds, origins),
	);
	return score(wallSeconds + reshuffled / slots, cpuSeconds / jobs) * (1 + doubt);
}

function* packToManyDeadlines({problems, limits, bound}: Search): Steps<NonEmpty<Packed>> {
	const [first] = problems;
	const likeliest = yield* packQuickly(first, bound, limits);
	const packings: NonEmpty<Packed> = [likeliest];
	const parts = [...first.assignments.values()].flatMap(({free}) => free);
	const freeItems = sum(parts, part => part.items.length);
	if (freeItems === 0) return packings;

	const affordable = Math.ceil(packingBudget / (freeItems + likeliest.candidate.jobs.length));
	const isLarge = affordable < attemptsForAWidth.length;
	const goodEnough = isLarge ? hopeFor(first, bound) * closeEnough : 0;
	for (const {problem, attempt} of trialsOf(problems, bound).slice(1, Math.max(2, affordable))) {
		if (packings.some(({candidate}) => candidate.wallSeconds <= goodEnough)) break;
		packings.push(yield* packOnce(problem, attempt, limits));
	}
	return packings;
}

/** The likelier a width and a deadline, the earlier. The first is that of `packQuickly`. */
function trialsOf(problems: Problem[], bound: Bound) {
	const trials = attemptsForAWidth.flatMap(({factor, cutsParts}, rank) =>
		problems.slice(0, mostWidths).map((problem, widthRank) => ({
			problem,
			attempt: {deadline: hopeFor(problem, bound) * factor, cutsParts},
			order: (rank + 1) * (widthRank + 1),
		})),
	);
	return trials.sort((a, b) => a.order - b.order);
}
