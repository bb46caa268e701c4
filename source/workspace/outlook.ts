import {fingerprintOf} from '../cost/certainty.ts';
import {basisShares, type Range, rangeOf} from '../plan/explain.ts';
import {shardJob} from '../plan/jobs.ts';
import {jobsOf, searchJobs} from '../plan/order.ts';
import type {Plan} from '../plan/planner.ts';
import {probeJobs} from '../plan/probe.ts';
import {forecastUnlimited, forecastWithPools, searchUnlimited} from '../plan/simulate.ts';
import type {Family, Forecast, Item, Job, Layout, Workload} from '../plan/types.ts';
import {sum} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {type Planning, preparePlanning} from './planning.ts';
import {reconfigureSeconds} from './pricing.ts';
import {builtAt, searchWrittenLayout, type WrittenLayout} from './written.ts';

/**
 * What plain ninja does with the project as it is: no shards, no lean pass, and no limit of ours.
 */
export type Baseline = Forecast & {exceedsMemory: boolean};

/**
 * Wall seconds that add up to the whole gain. `memory` is what keeping to the budget gives back.
 */
export type Gains = Record<'lean' | 'turnedOff' | 'merging' | 'splitting' | 'memory', number>;

/**
 * What a change costs once. `recompileSeconds` is the CPU time of the built compiles that it
 * discards.
 */
export type Price = {reconfigureSeconds: number; recompiles: number; recompileSeconds: number};

/** All wall times include ninja's time to load the build. */
export type Outlook = {
	baseline: Baseline;
	baselineSeconds: number;
	/** Of a clean build. */
	wallSeconds: number;
	range: Range;
	gains: Gains;
	price: Price;
	/** The next `build` from start to end: any reconfigure, and what is not built yet. */
	commandSeconds: number;
	/** Offered where most is guessed, and a probe takes little beside the build. */
	probe?: {compiles: number; seconds: number};
};

/** What need not be worked out again after each key press. */
type Memo = {unchosen: Workload; baselines: Map<number, Forecast>; written?: WrittenLayout};

const memos = new WeakMap<Workload, Memo>();

function memoOf(planning: Planning): Memo {
	const {project, overrides, choices, workload} = planning;
	return memos.getOrInsertComputed(workload, () => {
		const configured = {...overrides, arch: []};
		const unchosen = choices.arch?.length
			? preparePlanning(project, configured, planning)
			: planning;
		return {unchosen: unchosen.workload, baselines: new Map()};
	});
}

export function baselineOf(planning: Planning): Baseline {
	const {jobs, memory} = planning.limits;
	const {unchosen, baselines} = memoOf(planning);
	const baseline = baselines.getOrInsertComputed(jobs, () => {
		const plain = jobsOf(unchosen, new Map()).map(withoutLean);
		return forecastUnlimited(unchosen, plain, jobs);
	});
	return {...baseline, exceedsMemory: baseline.peakBytes > memory};
}

const withoutLean = (job: Job): Job =>
	job.withoutLean ? {...job, ...job.withoutLean, withoutLean: undefined} : job;

export const outlookOf = (planning: Planning, plan: Plan): Outlook =>
	finish(searchOutlook(planning, plan));

export function* searchOutlook(planning: Planning, plan: Plan): Steps<Outlook> {
	const {costs, project, workload, limits} = planning;
	const withLoad = (seconds: number): number => seconds + costs.startupSeconds;
	const baseline = baselineOf(planning);
	yield;
	const gains = yield* searchGains(planning, plan, baseline);
	const memo = memoOf(planning);
	memo.written ??= yield* searchWrittenLayout(planning);
	const {pending, discarded, reconfigures} = yield* compare(plan, memo.written, project.buildPath);
	yield;

	const price = {
		reconfigureSeconds: reconfigures ? reconfigureSeconds(project) : 0,
		recompiles: discarded.length,
		recompileSeconds: sum(discarded, job => job.cpuSeconds),
	};
	const next = forecastWithPools(workload, pending, plan.pools, limits.jobs);
	yield;
	const {low, high} = rangeOf(plan);
	return {
		baseline,
		baselineSeconds: withLoad(baseline.wallSeconds),
		wallSeconds: withLoad(plan.wallSeconds),
		range: {low: withLoad(low), high: withLoad(high)},
		gains,
		price,
		commandSeconds: price.reconfigureSeconds + withLoad(next.wallSeconds),
		probe: project.build && probeOffer(workload, plan, limits.jobs),
	};
}

/** Makes one change after another, from the baseline to the plan. */
function* searchGains(planning: Planning, plan: Plan, baseline: Baseline): Steps<Gains> {
	const {workload, limits, dropped} = planning;
	const {unchosen} = memoOf(planning);
	let before = baseline.wallSeconds;
	function* gainOf(
		isChange: boolean,
		priced: Workload,
		layout: Layout,
		adjust = (job: Job) => job,
	): Steps<number> {
		if (!isChange) return 0;
		const jobs = (yield* searchJobs(priced, layout)).map(adjust);
		const {wallSeconds: after} = yield* searchUnlimited(workload, jobs, limits.jobs);
		const gain = before - after;
		before = after;
		return gain;
	}

	const isKept = ({instance}: Item): boolean => !dropped.ids.has(instance.id);
	const reduced = (job: Job): Job =>
		job.kind === 'whole' && job.family?.hasDropped
			? shardJob(job.family, job.items.filter(isKept))
			: job;
	const merged: Layout = new Map([...plan.layout].filter(([family]) => family.isMerged));
	const hasLean = plan.jobs.some(job => job.withoutLean);
	const turnsOff = dropped.ids.size > 0 || unchosen !== workload;

	const lean = yield* gainOf(hasLean, unchosen, new Map());
	const turnedOff = yield* gainOf(turnsOff, workload, new Map(), reduced);
	const merging = yield* gainOf(merged.size > 0, workload, merged, reduced);
	const splitting = yield* gainOf(plan.layout.size > merged.size, workload, plan.layout);
	return {lean, turnedOff, merging, splitting, memory: before - plan.wallSeconds};
}

type Change = {pending: Job[]; discarded: Job[]; reconfigures: boolean};

const contentOf = (items: Item[]): string => fingerprintOf(items.map(item => item.instance.id));

/** A plan against what the build directory has. An object that exists is taken to be up to date. */
function* compare({jobs, layout}: Plan, written: WrittenLayout, buildPath: string): Steps<Change> {
	const built = new Set<Item[] | Job>();
	const discarded: Job[] = [];
	let reconfigures = [...layout.keys()].some(family => !written.has(family));

	for (const [family, entry] of written) {
		yield;
		const shards = layout.get(family);
		reconfigures ||= shards?.length !== entry.shards?.length;
		const isSameForm = Boolean(shards) === Boolean(entry.shards);
		const planned = isSameForm && entry.built.length > 0 ? (shards ?? entry.built) : [];
		const byContent = new Map(planned.map(items => [contentOf(items), items]));
		for (const items of entry.built) {
			const same = byContent.get(contentOf(items));
			if (same) built.add(same);
			else discarded.push(shardJob(family, items));
		}
		if (!isSameForm || !shards || !entry.isBuilt) continue;
		for (const job of addedJobs(family)) built.add(job);
	}

	const isBuilt = (job: Job): boolean => {
		if (job.family) return built.has(job.items);
		return built.has(job) || builtAt(buildPath, job.output) !== undefined;
	};
	const pending = jobs.filter(job => !isBuilt(job));
	return {
		pending: pending.some(job => job.kind !== 'step') ? pending : [],
		discarded,
		reconfigures,
	};
}

const addedJobs = ({spare, standIns}: Family): Job[] => [spare, ...standIns];

/** A probe is worth offering while it takes less than this share of the build. */
const probeShare = 0.25;

function probeOffer(workload: Workload, plan: Plan, jobs: number): Outlook['probe'] {
	if (basisShares(plan).guessed < 0.5) return undefined;
	const compiles = probeJobs(workload.families);
	const {wallSeconds: seconds} = forecastUnlimited(workload, compiles, jobs);
	const isWorthIt = compiles.length > 0 && seconds < probeShare * plan.wallSeconds;
	return isWorthIt ? {compiles: compiles.length, seconds} : undefined;
}
