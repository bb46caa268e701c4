import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import {type NonEmpty, unique} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {assign, frozenAs} from './assign.ts';
import {lowerBound, searchExtremes} from './bound.ts';
import {type Decision, decide} from './decide.ts';
import type {Problem} from './problem.ts';
import {type Candidate, judge, packOnce, packQuickly, searchLayouts} from './search.ts';
import type {Bound, Family, Item, Layout, Limits, Workload} from './types.ts';
import {type Width, widthsToTry} from './widths.ts';

/** For each family named, these shards, or none. */
export type PartialLayout = Map<Family, Item[][] | undefined>;

export type PlanRequest = {
	workload: Workload;
	choices: Choices;
	limits: Limits;
	/** Families that keep what they have. */
	pinned?: PartialLayout;
	/** What the build directory has, and keeps unless a new plan is better. By default, no shards. */
	standing?: PartialLayout;
	/** The one-off seconds that leaving `standing` costs. */
	priceSeconds?: number;
	/** The shards that were built. A new plan moves no more of their rows than pays. */
	built?: Layout;
	/** For a key press: the last plan of this workload. Families whose counts are the same stay. */
	draftFrom?: Plan;
	/** One pass, with no search. */
	isQuick?: boolean;
};

/** What follows from the workload and the limits alone. */
type Frame = {bound: Bound; widths: NonEmpty<Width>};

export type Plan = Decision & Frame & {choices: Choices};

export const makePlan = (request: PlanRequest): Plan => finish(searchPlan(request));

export function* searchPlan(request: PlanRequest): Steps<Plan> {
	const {workload, choices, limits, draftFrom} = request;
	const isSameMachine =
		draftFrom &&
		draftFrom.choices.jobs === choices.jobs &&
		draftFrom.choices.memory === choices.memory;
	const {bound, widths} = isSameMachine ? draftFrom : yield* searchFrame(workload, limits);

	const pinned = new Map([...(request.pinned ?? []), ...unaffected(request)]);
	const open = workload.families.filter(
		family => !pinned.has(family) && (family.items.length > 0 || family.hasDropped),
	);
	const assignments = yield* assign(open, choices);
	for (const [family, shards] of pinned) {
		if (shards) assignments.set(family, frozenAs(shards));
	}
	const problemOf = (width: Width): Problem => ({...width, workload, assignments});
	const [likeliest, ...others] = widths;
	const problem = problemOf(likeliest);

	if (draftFrom) {
		const slack = draftFrom.wallSeconds / (draftFrom.bound.seconds || 1);
		const attempt = {deadline: bound.seconds * slack, cutsParts: true};
		const {candidate} = yield* packOnce(problem, attempt, limits);
		return {...candidate, bound, widths, choices};
	}

	const built = new Map([...(request.built ?? [])].filter(([family]) => !pinned.has(family)));
	const fresh = request.isQuick
		? (yield* packQuickly(problem, bound, limits)).candidate
		: yield* searchLayouts({problems: [problem, ...others.map(problemOf)], limits, bound, built});
	return {...(yield* weighAgainstStanding(fresh, problem, request)), bound, widths, choices};
}

function* searchFrame(workload: Workload, limits: Limits): Steps<Frame> {
	const extremes = yield* searchExtremes(workload);
	const bound = lowerBound(workload, extremes, limits);
	yield;
	return {bound, widths: widthsToTry(workload, extremes, limits)};
}

function* weighAgainstStanding(
	fresh: Candidate,
	{assignments}: Problem,
	{workload, limits, pinned, standing, priceSeconds = 0}: PlanRequest,
): Steps<Decision> {
	const layout: Layout = new Map();
	let changesAnyway = false;
	for (const family of workload.families) {
		const stands = standing ? standing.has(family) : true;
		const written = standing?.get(family);
		const mayStayWhole = assignments.get(family)?.mayStayWhole ?? true;
		const mayStay = stands && !pinned?.has(family) && (written !== undefined || mayStayWhole);
		const shards = mayStay ? written : fresh.layout.get(family);
		if (shards) layout.set(family, shards);
		changesAnyway ||= !mayStay && !pinned?.has(family);
	}

	const kept = yield* judge(workload, layout, limits);
	yield;
	return decide({standing: kept, fresh}, limits, changesAnyway ? 0 : priceSeconds);
}

/** The families of a draft that the changed counts do not reach. */
function unaffected({draftFrom: draft, workload, choices}: PlanRequest): PartialLayout {
	if (!draft) return new Map();
	const before = draft.choices.listShards ?? {};
	const now = choices.listShards ?? {};
	const names = unique([...Object.keys(before), ...Object.keys(now)]).filter(
		name => before[name] !== now[name],
	);
	const reachesAll =
		sharedChoices.some(name => choices[name] !== draft.choices[name]) ||
		names.some(name => parsePrecision(name));
	if (reachesAll) return new Map();

	const changed = workload.lists.filter(({name}) => names.includes(name));
	const sources = new Set(changed.flatMap(list => list.sources));
	const kept = workload.families.filter(family => !family.sources.some(file => sources.has(file)));
	return new Map(kept.map(family => [family, draft.layout.get(family)]));
}

const sharedChoices = ['shards', 'strategy', 'jobs', 'memory'] as const;
