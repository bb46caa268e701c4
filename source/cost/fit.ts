import type {Source} from '../lists/types.ts';
import {descending, groupBy, largest, median, minBy, sum, unique} from '../support/collections.ts';
import {doubts} from './certainty.ts';
import type {Evidence} from './guess.ts';
import {guessLeanFactor} from './passes.ts';
import {type Fit, fitFactors, type Sample, type Term} from './regression.ts';
import {costsOfMembers} from './table.ts';
import {type Member, membersOf, Terms} from './terms.ts';
import type {Cost, FamilyCosts, Observation} from './types.ts';

/** Fitting is cubic in this. */
export const maximumObservations = 160;

const noise = {whole: 0.03, part: 0.2, cheapest: 0.02};
const leanSpread = 0.15;
const manySingles = 5;

/** An observation whose instances are known. `unknown` more lie outside today's selection. */
type Seen = Observation & {members: Member[]; unknown: number};

type Fitted = {terms: Terms; fit: Fit};

/** Fits shared and own costs to the compiles of sources that share a prologue. */
export function fitFamily(
	sources: Source[],
	evidence: Evidence,
	observations: Observation[],
): FamilyCosts | undefined {
	const members = membersOf(sources, observations);
	const recognised = observations.flatMap(observation => recognise(observation, members));
	const timed = unique(recognised.flatMap(observation => observation.members));
	const seen = withLoneFilesAsOne(recognised);
	const [first] = timed;
	if (!first) return undefined;

	const plainShare = median(
		seen.flatMap(({hostShare, isLean}) => (isLean ? [] : (hostShare ?? []))),
	);
	const lean: Term = {prior: guessLeanFactor(plainShare), factors: [{spread: leanSpread}]};
	const time = fitTime(new Terms(evidence, ([seconds]) => seconds), seen, lean);
	const memory = fitMemory(new Terms(evidence, ([, bytes]) => bytes), seen);
	const costOf = (pick: (terms: Terms) => Term | Term[]): Cost => [
		rounded(totalOf(time, pick)),
		rounded(totalOf(memory, pick)),
	];

	const leanFactor = Math.min(1, time.fit.valueOf(lean));
	const leanShare = median(
		seen.flatMap(({hostShare, isLean}) => (isLean ? (hostShare ?? []) : [])),
	);
	return {
		toolchain: evidence.toolchain.key,
		kernel: first.instance.kernel,
		setup: costOf(terms => terms.setup),
		hostShare: plainShare ?? (leanShare && rounded(1 - (1 - leanShare) * leanFactor)),
		leanFactor: rounded(leanFactor),
		doubt: rounded(doubtOfOtherLayouts(time, seen, timed)),
		scale: rounded(time.fit.valueOf(time.terms.scale)),
		...costsOfMembers(timed, costOf),
	};
}

const rounded = (value: number): number => Number(value.toPrecision(3));

const totalOf = ({terms, fit}: Fitted, pick: (terms: Terms) => Term | Term[]): number =>
	sum([pick(terms)].flat(), fit.valueOf);

/** A compile that is mostly of unknown instances says little about the known ones. */
function recognise(observation: Observation, members: Map<string, Member>): Seen[] {
	const known = observation.ids.flatMap(id => members.get(id) ?? []);
	const unknown = observation.ids.length - known.length;
	return unknown > known.length ? [] : [{...observation, members: known, unknown}];
}

/** Each unknown instance is taken to be one more ordinary use of a row. */
function termsOf(terms: Terms, {members, unknown, isPart}: Seen): Term[] {
	const known = isPart ? terms.added(members, ['group']) : terms.compile(members);
	const [first] = members;
	if (!first || unknown === 0) return known;
	const {prior} = terms.of('instance', first);
	return [...known, {prior: prior * unknown, factors: [...terms.scale.factors, {spread: 1}]}];
}

/**
 * Files that are compiled alone differ mostly in work that they would share in a shard, and a fit
 * would take it for their own. So the median file stands for all, and their times serve as sizes.
 */
function withLoneFilesAsOne(seen: Seen[]): Seen[] {
	const isLone = ({members, isPart}: Seen): boolean =>
		!isPart && members.length === 1 && members[0]?.traits.kind === 'merged';
	const byPass = groupBy(seen.filter(isLone), ({isLean = false}) => isLean);
	const medians = [...byPass.values()].flatMap(
		lone => descending(lone, ({seconds}) => seconds)[Math.floor(lone.length / 2)] ?? [],
	);
	return [...seen.filter(observation => !isLone(observation)), ...medians];
}

const noiseOf = ({isPart}: Seen): number => (isPart ? noise.part : noise.whole);

function fitTime(terms: Terms, seen: Seen[], lean: Term): Fitted {
	const leanly = ({prior, factors}: Term): Term => ({
		prior: prior * lean.prior,
		factors: [...factors, ...lean.factors],
	});
	const sampleOf = ({isLean, seconds}: Observation, parts: Term[], error: number): Sample => ({
		terms: isLean ? parts.map(leanly) : parts,
		measured: seconds,
		noise: error,
	});
	const timed = seen.filter(({seconds}) => seconds > 0);
	const samples = timed.map(observation =>
		sampleOf(observation, termsOf(terms, observation), noiseOf(observation)),
	);

	// Among many compiles of one statement each, the cheapest is nearly all set-up.
	const singles = timed.filter(
		({members, isPart}) =>
			!isPart && members.length <= 1 && members[0]?.traits.kind === 'statement',
	);
	const cheapest = singles.length >= manySingles && minBy(singles, ({seconds}) => seconds);
	if (cheapest) {
		const setup = {...cheapest, seconds: 0.95 * cheapest.seconds};
		samples.push(sampleOf(setup, [terms.setup], noise.cheapest));
	}
	return {terms, fit: fitFactors(samples)};
}

function fitMemory(terms: Terms, seen: Seen[]): Fitted {
	const samples = seen.flatMap((observation): Sample[] => {
		const {bytes: measured} = observation;
		return measured
			? [{terms: termsOf(terms, observation), measured, noise: noiseOf(observation)}]
			: [];
	});
	return {terms, fit: fitFactors(samples)};
}

/**
 * A new plan cuts a compile, or joins several. The doubt is that of the less certain of the two.
 */
function doubtOfOtherLayouts({terms, fit}: Fitted, seen: Seen[], timed: Member[]): number {
	const everyOtherRow = (members: Member[]): Member[] =>
		[...groupBy(members, ({instance}) => instance.group).values()]
			.filter((_, index) => index % 2 === 0)
			.flat();
	const largestCompile = minBy(seen, ({members}) => -members.length)?.members ?? [];
	const layouts = [everyOtherRow(largestCompile), everyOtherRow(timed)];
	return Math.hypot(
		doubts.model,
		largest(layouts, members => fit.doubtOf(terms.compile(members))),
	);
}
