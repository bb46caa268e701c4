import {sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {type Attempt, packToDeadline} from './deadline.ts';
import {jobsOf} from './order.ts';
import {type Problem, withFixedShards} from './problem.ts';
import {refine, score} from './refine.ts';
import {type Origins, originsOf, reshuffleSeconds} from './reshuffle.ts';
import {loadOf} from './shard-load.ts';
import {searchForecast} from './simulate.ts';
import type {Bound, Forecast, Layout, Limits, Workload} from './types.ts';

export type Candidate = Forecast & {layout: Layout};

export type Search = {
	/** One for each width, most promising first. */
	problems: [Problem, ...Problem[]];
	limits: Limits;
	bound: Bound;
	/** The shards that were built. A new plan moves no more of their rows than pays. */
	built: Layout;
};

/** Deadlines, as multiples of the best that can be hoped for. The first are the likeliest. */
const deadlineFactors = [
	1.05, 1.01, 1.17, 1.4, 1.025, 1.08, 1.12, 1, 1.23, 1.3, 1.55, 1.75, 2, 2.5, 3.2,
];
const attemptsForAWidth = [true, false].flatMap(cutsParts =>
	deadlineFactors.map(factor => ({factor, cutsParts})),
);
const mostWidths = 8;
/** In instances packed and jobs simulated, which keeps the search of a large project short. */
const packingBudget = 100_000;
/** A large project's search stops this close to the best that can be hoped for. */
const closeEnough = 1.06;

export function* judge(workload: Workload, layout: Layout, limits: Limits): Steps<Candidate> {
	const jobs = jobsOf(workload, layout);
	yield;
	return {...(yield* searchForecast(workload, jobs, limits)), layout};
}

/** One pass of the packer. */
export function* packOnce(problem: Problem, attempt: Attempt, limits: Limits): Steps<Packed> {
	const packed = yield* packToDeadline(problem, attempt);
	const candidate = yield* judge(problem.workload, withFixedShards(problem, packed), limits);
	return {problem, packed, candidate};
}

type Packed = {problem: Problem; packed: Layout; candidate: Candidate};

/** The earliest that a plan of this width could end. */
export const hopeFor = ({workSeconds, slots}: Problem, bound: Bound): number =>
	Math.max(bound.seconds, workSeconds / slots);

/** Packs to several widths and deadlines, and refines the best, and the built shards too. */
export function* searchLayouts(search: Search): Steps<Candidate> {
	const {limits, built} = search;
	const origins = originsOf(built);
	const merit = (candidate: Candidate): number => meritOf(candidate, origins, limits);
	const {problem, packed, candidate} = yield* bestPacking(search, merit);

	const reusable = [...built].filter(([family, shards]) => {
		const free = problem.assignments.get(family)?.free ?? [];
		const isAllFree = sum(free, part => part.items.length) === family.items.length;
		return isAllFree && shards.every(items => loadOf(family, items).bytes <= problem.shardBytes);
	});
	const starts = reusable.length > 0 ? [new Map([...packed, ...reusable]), packed] : [packed];

	let best = candidate;
	for (const start of starts) {
		const unrefined = start === packed ? [] : [withFixedShards(problem, start)];
		const refined = yield* refine(problem, start, origins);
		for (const layout of refined ? [...unrefined, refined] : unrefined) {
			const rival = yield* judge(problem.workload, layout, limits);
			if (merit(rival) < merit(best)) best = rival;
		}
	}
	return best;
}

/** Lower is better. A layout that was not measured must win by more than its doubt. */
function meritOf(candidate: Candidate, origins: Origins, {jobs}: Limits): number {
	const {wallSeconds, cpuSeconds, shards, doubt, slots} = candidate;
	const reshuffled = sum(shards, ({items, seconds, setupSeconds}) =>
		reshuffleSeconds(items, seconds - setupSeconds, origins),
	);
	return score(wallSeconds + reshuffled / slots, cpuSeconds / jobs) * (1 + doubt);
}

function* bestPacking(
	{problems, limits, bound}: Search,
	merit: (candidate: Candidate) => number,
): Steps<Packed> {
	const [first] = problems;
	const freeItems = sum(first.assignments.values(), ({free}) =>
		sum(free, part => part.items.length),
	);
	const trials = attemptsForAWidth.flatMap(({factor, cutsParts}, rank) =>
		problems.slice(0, mostWidths).map((problem, widthRank) => ({
			problem,
			attempt: {deadline: hopeFor(problem, bound) * factor, cutsParts},
			order: (rank + 1) * (widthRank + 1),
		})),
	);
	trials.sort((a, b) => a.order - b.order);

	let best = yield* packOnce(
		first,
		{deadline: hopeFor(first, bound) * 1.05, cutsParts: true},
		limits,
	);
	if (freeItems === 0) return best;
	const affordable = Math.ceil(packingBudget / (freeItems + best.candidate.jobs.length));
	const isLarge = affordable < attemptsForAWidth.length;
	for (const {problem, attempt} of trials.slice(1, Math.max(2, affordable))) {
		if (isLarge && best.candidate.wallSeconds <= hopeFor(first, bound) * closeEnough) break;
		const rival = yield* packOnce(problem, attempt, limits);
		if (merit(rival.candidate) < merit(best.candidate)) best = rival;
	}
	return best;
}
