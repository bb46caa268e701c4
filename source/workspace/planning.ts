import path from 'node:path';
import {CostModel} from '../cost/model.ts';
import {type Dropped, findDropped} from '../lists/dropped.ts';
import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import {type Plan, type PlanRequest, searchPlan} from '../plan/planner.ts';
import type {Family, Item, Limits, Workload} from '../plan/types.ts';
import {buildWorkload} from '../plan/workload.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {detectMachine} from '../project/machine.ts';
import {toolchainReader} from '../project/toolchain.ts';
import {byPath, reconcileSwap} from '../state/reconcile.ts';
import {cached, groupBy, unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {digest, displayPath, statOf} from '../support/files.ts';
import {finish, type Steps} from '../support/steps.ts';
import {type KnownCosts, loadCosts} from './costs.ts';
import {choicesOf, loadProject, type Project} from './load.ts';

/** A project, priced under one set of choices. */
export type Planning = {
	project: Project;
	overrides: Choices;
	choices: Choices;
	limits: Limits;
	costs: KnownCosts;
	dropped: Dropped;
	workload: Workload;
	/** By source: a plan is kept only for the request that it was made for. */
	readonly requests: Record<string, string>;
};

/** `earlier` is reused where the choices that changed do not affect costs. */
export function preparePlanning(
	project: Project,
	overrides = project.overrides,
	earlier?: Planning,
): Planning {
	const choices = choicesOf(project, overrides);
	const machine = detectMachine();
	const limits = {jobs: choices.jobs ?? machine.jobs, memory: choices.memory ?? machine.memory};
	const selection = ({arch, precision, genericOnly}: Choices): string =>
		JSON.stringify([arch ?? [], precision ?? [], genericOnly ?? []]);
	const reusable = earlier?.project === project ? earlier : undefined;
	const costs = reusable?.costs ?? loadCosts(project);
	const {dropped, workload} =
		reusable && selection(reusable.choices) === selection(choices)
			? reusable
			: price(project, choices, costs);
	const ownCounts = Object.fromEntries(
		project.sources.flatMap(({shards, instances}) =>
			shards ? [[instances[0]!.list, shards]] : [],
		),
	);
	const resolved = {
		...choices,
		listShards: {...ownCounts, ...resolveListShards(choices.listShards ?? {}, workload, project)},
	};

	let requests: Record<string, string> | undefined;
	const requestsBySource = (): Record<string, string> => {
		const counts = groupBy(
			workload.lists
				.filter(({name}) => Object.hasOwn(resolved.listShards, name))
				.flatMap(({name, sources}) =>
					sources.map(source => ({source, count: `${name}=${resolved.listShards[name]}`})),
				),
			({source}) => source,
		);
		const byPrecision = Object.entries(resolved.listShards).filter(([name]) =>
			parsePrecision(name),
		);
		const shared = JSON.stringify([
			choices.strategy ?? 'balanced',
			choices.shards,
			choices.memory,
			selection(choices),
			byPrecision,
		]);
		return Object.fromEntries(
			project.sources.map(source => [
				displayPath(project.root, source.path),
				`${digest(shared + (counts.get(source) ?? []).map(({count}) => count).join(), 6)} ${limits.jobs}`,
			]),
		);
	};
	return {
		project,
		overrides,
		choices: resolved,
		limits,
		costs,
		dropped,
		workload,
		get requests() {
			return (requests ??= requestsBySource());
		},
	};
}

/** The same choices, on the project as it is now. A quick reload looks for no new file until CMake has run. */
export const reloadPlanning = ({project, overrides}: Planning, isQuick = false): Planning =>
	preparePlanning(
		loadProject(
			{
				source: project.root,
				build: project.buildPath,
				presets: project.presets,
				overrides,
				forgetsStored: true,
			},
			isQuick ? project : undefined,
		),
	);

function price(
	project: Project,
	choices: Choices,
	costs: KnownCosts,
): Pick<Planning, 'dropped' | 'workload'> {
	const {root, sources, originalCommands: commands, build, settings} = project;
	const dropped = findDropped(sources, choices, settings.conventions.generic);
	const configured = toolchainReader(build);
	const toolchainOf: typeof configured = (flags, file) => {
		const toolchain = configured(flags, file);
		return choices.arch?.length && toolchain.devicePasses > 0
			? {...toolchain, devicePasses: choices.arch.length}
			: toolchain;
	};
	return {
		dropped,
		workload: buildWorkload({
			root,
			sources,
			commands,
			dropped: dropped.ids,
			model: new CostModel(costs.table),
			toolchainOf,
		}),
	};
}

/** A list may be named without the file that tells it from its namesakes; the count then holds for each. */
function resolveListShards(
	counts: Record<string, number>,
	{lists}: Workload,
	project: Project,
): Record<string, number> {
	const isNamed = (list: Workload['lists'][number], name: string): boolean =>
		list.name === name ||
		(list.name.endsWith(`:${name}`) && !Object.hasOwn(counts, list.name)) ||
		(list.sources.length === 1 && displayPath(project.root, list.sources[0]!.path) === name);
	return Object.fromEntries(
		Object.entries(counts).flatMap(([name, count]) => {
			const names = lists.filter(list => isNamed(list, name)).map(list => list.name);
			return (names.length > 0 ? names : [parsePrecision(name) ?? []].flat()).map(resolved => [
				resolved,
				count,
			]);
		}),
	);
}

/** For names that the user has just typed. Remembered ones may lie outside today's selection. */
export function assertListsExist(
	{workload, project}: Planning,
	counts: Record<string, number>,
	changes: string[],
): void {
	const tables = [...project.tables, ...project.declared.tables]
		.filter(table => table.hasOwnCells)
		.map(({name}) => name);
	const stray = changes.map(parseCellChange).find(({list}) => !tables.includes(list));
	if (stray) {
		throw new UserError(
			`--set ${stray.text}: ${stray.list} is not a declared list or a rocFFT table.`,
			tables.length > 0
				? `Use one of: ${unique(tables).join(', ')}.`
				: 'Use --arch and --precision for other lists.',
		);
	}
	const unknown = Object.keys(counts).find(
		name => Object.keys(resolveListShards({[name]: 1}, workload, project)).length === 0,
	);
	if (unknown === undefined) return;
	const similar = workload.lists.map(list => list.name).filter(name => name.includes(unknown));
	throw new UserError(
		`There is no list ${unknown} in the selection.`,
		similar.length > 0
			? `Did you mean ${similar.slice(0, 3).join(' or ')}?`
			: 'shard-tui list --lists shows their names.',
	);
}

export type PlanOptions = {
	/** Plan afresh, even where that recompiles shards that are built. */
	rebalance?: boolean;
	/** A new job count alone is no reason to recompile. */
	keepsBuilt?: boolean;
	/** While the user edits, no written shard moves. */
	keepsWritten?: boolean;
	leavesRestWhole?: boolean;
	draftFrom?: Plan;
	isQuick?: boolean;
};

/** Less than this does not pay for losing the compiler cache's entries. */
const gainThatPays = 0.03;

export const planFor = (planning: Planning, options?: PlanOptions): Plan =>
	finish(searchPlanFor(planning, options));

/** Shards that are built stay as they are; others stay unless a new plan is clearly faster. */
export function* searchPlanFor(
	planning: Planning,
	{rebalance, keepsBuilt, keepsWritten, leavesRestWhole, draftFrom, isQuick}: PlanOptions = {},
): Steps<Plan> {
	const {workload, choices, limits, project} = planning;
	const request: PlanRequest = {workload, choices, limits, isQuick};
	if (leavesRestWhole) {
		const layout = writtenLayout(planning);
		return yield* searchPlan({
			...request,
			pinned: new Map(workload.families.map(family => [family, layout.get(family)?.shards])),
		});
	}
	const {stored} = project;
	if (draftFrom || !stored) return yield* searchPlan({...request, draftFrom});
	const written = [...writtenLayout(planning)];
	request.built = new Map(
		written.flatMap(([family, {shards, isBuilt}]) => (shards && isBuilt ? [[family, shards]] : [])),
	);
	if (rebalance) return yield* searchPlan(request);

	const isSameRequest = (family: Family, withJobs: boolean): boolean =>
		family.sources.every(({path: file}) => {
			const [before, now] = [stored.requests, planning.requests].map(
				requests => requests[displayPath(project.root, file)],
			);
			return withJobs ? before === now : before?.split(' ')[0] === now?.split(' ')[0];
		});
	const built = written.filter(
		([family, {isBuilt}]) => isBuilt && isSameRequest(family, !keepsBuilt),
	);
	const comparable = written.filter(([family]) => isSameRequest(family, false));
	const pin = (entries: typeof written): Steps<Plan> =>
		searchPlan({
			...request,
			pinned: new Map(entries.map(([family, {shards}]) => [family, shards])),
		});
	if (keepsWritten) return yield* pin(written);
	const fresh = yield* pin(built);
	if (built.length === comparable.length) return fresh;
	const kept = yield* pin(comparable);
	return fresh.wallSeconds < kept.wallSeconds * (1 - gainThatPays) ? fresh : kept;
}

type Written = {shards: Item[][] | undefined; isBuilt: boolean};

/** Each family as the build directory has it, with edited rows in their spare shardFiles. */
export function writtenLayout({project, workload, dropped}: Planning): Map<Family, Written> {
	const {stored, root, buildPath} = project;
	const outputs = new Map(
		project.currentCommands.map(({file, output}) => [path.basename(file), output]),
	);
	const exists = (output: string | undefined): boolean =>
		output !== undefined && statOf(path.join(buildPath, output)) !== undefined;
	const items = new Map(
		workload.families.flatMap(family =>
			family.items.map(item => [item.instance.id, item] as const),
		),
	);
	const familyOf = new Map(
		workload.families.flatMap(family => family.sources.map(source => [source, family] as const)),
	);
	const known = byPath(project.sources);
	const layout = new Map<Family, Written>();
	const unusable = new Set<Family>();

	for (const swap of stored?.swaps ?? []) {
		const {shardFiles, members, unplaced} = reconcileSwap(root, swap, known, dropped.ids);
		for (const source of members) {
			const family = familyOf.get(source)!;
			cached(layout, family, () => ({shards: [], isBuilt: false}));
			if (unplaced.has(source) || !family.sources.every(sibling => members.includes(sibling)))
				unusable.add(family);
		}
		for (const {shardFile, members: placed} of shardFiles) {
			const families = unique(placed.map(({source}) => familyOf.get(source)!));
			if (families.length > 1) for (const family of families) unusable.add(family);
			const shard = placed.flatMap(({instance}) => items.get(instance.id) ?? []);
			if (shard.length === 0) continue;
			const entry = layout.get(families[0]!)!;
			entry.shards!.push(shard);
			entry.isBuilt ||= exists(outputs.get(shardFile.name));
		}
	}
	for (const family of workload.families) {
		if (!layout.has(family) && !family.hasDropped)
			layout.set(family, {
				shards: undefined,
				isBuilt: family.whole.some(job => exists(job.output)),
			});
	}
	for (const family of unusable) layout.delete(family);
	return layout;
}
