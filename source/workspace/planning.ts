import {worthwhileGain} from '../cost/certainty.ts';
import type {Choices} from '../model/choices.ts';
import {forcedBy} from '../plan/assign.ts';
import {holdBack, isClearlyFaster} from '../plan/decide.ts';
import {settledJob} from '../plan/jobs.ts';
import {usableMemory} from '../plan/memory.ts';
import {type PartialLayout, type Plan, type PlanRequest, searchPlan} from '../plan/planner.ts';
import type {Family, Item, Layout, Limits} from '../plan/types.ts';
import {detectMachine} from '../project/machine.ts';
import type {KnownCosts} from '../state/costs.ts';
import {sum} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {finish, type Steps} from '../support/steps.ts';
import {resolveCounts} from './list-counts.ts';
import {choicesOf, loadProject, type Project} from './load.ts';
import {
	gatherKnowledge,
	type Knowledge,
	type Priced,
	price,
	reconfigureSeconds,
} from './pricing.ts';
import {isStoredRequest, requestReader, selectionKey, storedRequest} from './requests.ts';
import {searchWrittenLayout, type WrittenFamily, type WrittenLayout} from './written.ts';

export {assertListsExist} from './list-counts.ts';

/** A project, priced under one set of choices. */
export type Planning = Knowledge &
	Priced & {
		project: Project;
		overrides: Choices;
		choices: Choices;
		limits: Limits;
		/** By source: a plan is kept only for the request that it was made for. */
		readonly requests: Record<string, string>;
	};

/** `earlier` is reused where the choices that changed do not affect costs. */
export function preparePlanning(
	project: Project,
	overrides = project.overrides,
	earlier?: Planning,
): Planning {
	const chosen = choicesOf(project, overrides);
	const reusable = earlier?.project === project ? earlier : undefined;
	const knowledge = reusable ?? gatherKnowledge(project, chosen);
	const isPriced = reusable && pricingKey(reusable.choices) === pricingKey(chosen);
	return assemble(
		project,
		overrides,
		knowledge,
		isPriced ? reusable : price(project, chosen, knowledge),
	);
}

const pricingKey = (choices: Choices): string =>
	`${selectionKey(choices)} ${choices.lean !== false}`;

/** The same project and choices, priced by other costs. */
export function withCosts(planning: Planning, costs: KnownCosts): Planning {
	const {project, overrides, choices, facts, evidenceOf} = planning;
	const knowledge = {costs, facts, evidenceOf};
	return assemble(project, overrides, knowledge, price(project, choices, knowledge));
}

function assemble(
	project: Project,
	overrides: Choices,
	{costs, facts, evidenceOf}: Knowledge,
	{dropped, workload}: Priced,
): Planning {
	const chosen = choicesOf(project, overrides);
	const listShards = resolveCounts(chosen.listShards ?? {}, workload.lists, project);
	const choices = {...chosen, listShards};
	const machine = detectMachine();
	const limits = {
		jobs: choices.jobs ?? machine.jobs,
		memory: choices.memory ?? machine.memory,
		isMemoryChosen: choices.memory !== undefined,
	};

	let requests: Record<string, string> | undefined;
	function requestsBySource(): Record<string, string> {
		const requestOf = requestReader(choices, workload.lists);
		const entries = project.sources.map(source => [
			displayPath(project.root, source.path),
			storedRequest(requestOf(source), limits.jobs),
		]);
		return Object.fromEntries(entries);
	}
	return {
		project,
		overrides,
		choices,
		limits,
		costs,
		facts,
		evidenceOf,
		dropped,
		workload,
		get requests() {
			requests ??= requestsBySource();
			return requests;
		},
	};
}

/**
 * The same choices, on the project as it is now. A quick reload looks for no new file until CMake
 * has run.
 */
export function reloadPlanning({project, overrides}: Planning, isQuick = false): Planning {
	const {root: source, buildPath: build, presets} = project;
	const options = {source, build, presets, overrides, forgetsStored: true};
	return preparePlanning(loadProject(options, isQuick ? project : undefined));
}

export type PlanOptions = {
	/** Plan afresh, even where that costs a reconfigure or recompiles what is built. */
	rebalance?: boolean;
	/** A new job count alone is no reason to recompile. */
	keepsBuilt?: boolean;
	/** While the user edits, no written shard moves. */
	keepsWritten?: boolean;
	leavesRestWhole?: boolean;
	draftFrom?: Plan;
	isQuick?: boolean;
};

export const planFor = (planning: Planning, options?: PlanOptions): Plan =>
	finish(searchPlanFor(planning, options));

/** What is built stays as it is. The rest stays unless a new plan clearly repays the change. */
export function* searchPlanFor(planning: Planning, options: PlanOptions = {}): Steps<Plan> {
	const {workload, choices, limits, project} = planning;
	const {rebalance, keepsBuilt, keepsWritten, leavesRestWhole, draftFrom, isQuick} = options;
	const basics: PlanRequest = {workload, choices, limits, isQuick};
	if (draftFrom && !leavesRestWhole) return yield* searchPlan({...basics, draftFrom});

	const written = yield* searchWrittenLayout(planning);
	if (leavesRestWhole) {
		const pinned = new Map(workload.families.map(family => [family, written.get(family)?.shards]));
		return yield* searchPlan({...basics, pinned});
	}
	if (keepsWritten && project.stored && !rebalance) {
		return yield* searchPlan({...basics, pinned: shardsWhere(written, () => true)});
	}

	const isAsRequested = requestTest(planning);
	const request: PlanRequest = {
		...basics,
		built: builtShards(written),
		standing: shardsWhere(written, (family, {shards}) => !shards || isAsRequested(family)),
	};
	if (rebalance) return yield* searchPlan(request);

	const pinned = builtAndWanted(planning, written, keepsBuilt ? undefined : limits.jobs);
	const plan = yield* searchPlan({...request, pinned, priceSeconds: reconfigureSeconds(project)});
	const pinnedSeconds = sum(pinned.keys(), family => sum(family.whole, job => job.cpuSeconds));
	if (pinnedSeconds < worthwhileGain * plan.cpuSeconds || plan.heldBack || isQuick) return plan;
	const unpinned = yield* searchPlan({...request, isQuick: true});
	return isClearlyFaster(unpinned, plan) ? holdBack(plan, unpinned, 'built') : plan;
}

/** What is built, and was planned for today's choices, and for `jobs` where that is given. */
function builtAndWanted(planning: Planning, written: WrittenLayout, jobs?: number): PartialLayout {
	const {project, choices, limits} = planning;
	const isAsRequested = requestTest(planning);
	const hasNewBudget = project.stored?.choices.memory !== choices.memory;
	const outgrowsBudget = (family: Family, shards: Item[][]): boolean =>
		hasNewBudget && shards.some(items => settledJob(family, items).bytes > usableMemory(limits));
	const isForced = forcedBy(choices);
	const hasNewStrategy =
		(project.stored?.choices.strategy ?? 'balanced') !== (choices.strategy ?? 'balanced');
	return shardsWhere(written, (family, {isBuilt, shards}) => {
		if (!isBuilt) return false;
		if (!shards) return !isForced(family) && !hasNewStrategy;
		return isAsRequested(family, jobs) && !outgrowsBudget(family, shards);
	});
}

function shardsWhere(
	written: WrittenLayout,
	holds: (family: Family, entry: WrittenFamily) => boolean,
): PartialLayout {
	const entries = [...written].filter(([family, entry]) => holds(family, entry));
	return new Map(entries.map(([family, {shards}]) => [family, shards]));
}

function builtShards(written: WrittenLayout): Layout {
	return new Map(
		[...written].flatMap(([family, {shards, isBuilt}]) =>
			shards && isBuilt ? [[family, shards]] : [],
		),
	);
}

/**
 * Tells whether a family is as today's choices ask. One that was never planned is, unless they
 * force a swap.
 */
function requestTest({project, choices, workload}: Planning) {
	// A new budget alone is no reason to recompile.
	const {memory} = project.stored?.choices ?? choices;
	const requestOf = requestReader({...choices, memory}, workload.lists);
	const isForced = forcedBy(choices);
	const requests = project.stored?.requests;
	return (family: Family, jobs?: number): boolean => {
		const planned = (requests ? family.sources : []).flatMap(source => {
			const stored = requests?.[displayPath(project.root, source.path)];
			return stored === undefined ? [] : isStoredRequest(stored, requestOf(source), jobs);
		});
		return planned.length > 0 ? planned.every(Boolean) : !isForced(family);
	};
}
