import type {BuiltSource} from '../lists/sources.ts';
import {sparesOf} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import type {Family, Item} from '../plan/types.ts';
import {byPath, type FilledFile, reconcileSwap} from '../state/reconcile.ts';
import type {ShardFile, StoredPlan, Swap, SwappedSource} from '../state/stored-plan.ts';
import {groupBy, isNonEmpty, type NonEmpty, range, unique} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import type {Planning} from '../workspace/planning.ts';
import {chooseJobPools} from './job-pool.ts';
import {extensionOf, standInName, swapName} from './names.ts';

export type Materialized = {stored: StoredPlan; fileNames: Map<Item[], string>};

type Namer = (role: 'shard' | 'spare', index: number) => string;

/** Gives a plan's shards their files. An unchanged shard keeps its file, and so its object. */
export function materialize(planning: Planning, plan: Plan, reusesFiles = true): Materialized {
	const {project, choices, overrides, requests, dropped} = planning;
	const {root, presets, settings, declared, stored: previous} = project;
	const known = byPath(project.sources);
	const unclaimed = new Set(reusesFiles ? previous?.swaps : []);
	const takenNames = new Set(Array.from(unclaimed, swap => swap.name));
	const shardsBySwap = groupBy(plan.shards, job => job.family?.swap);
	const fileNames = new Map<Item[], string>();
	const swaps: Swap[] = [];
	let hasNewShards = false;

	for (const [key, families] of groupBy(plan.layout.keys(), family => family.swap)) {
		const sources = families.flatMap(family => family.sources).sort(byName(({path}) => path));
		if (!isNonEmpty(sources)) continue;
		const {target} = families[0];
		const swapped = sources.map(source => swappedSource(root, source));
		const earlier = claimEarlier(unclaimed, target, swapped);
		const name =
			earlier?.name ?? freeName(swapName(target, displayPath(root, sources[0].path)), takenNames);
		const namer: Namer = (role, index) => `${name}.${role}${index}${extensionOf(sources[0])}`;

		const existing = earlier ? reconcileSwap(root, earlier, known, dropped.ids).shardFiles : [];
		const shards = shardsBySwap.get(key)?.map(job => job.items) ?? [];
		const {homes, files, hasNew} = assignFiles(shards, existing, namer);
		for (const spare of range(sparesOf(families)).map(index => namer('spare', index))) {
			if (!files.has(spare)) files.set(spare, {name: spare, ids: [], isSpare: true});
		}
		placeInactive(families, [...files.values()], homes);
		for (const [items, file] of homes) fileNames.set(items, file.name);
		hasNewShards ||= hasNew;

		const namesLanguage = sources[0].commands[0]?.flags.text.includes(' -x c++ ') ?? false;
		const shardFiles = [...files.values()].sort(byName(file => file.name));
		swaps.push({name, target, namesLanguage, sources: swapped, shardFiles});
	}

	const plannedOrder = plan.shards.flatMap(job => fileNames.get(job.items) ?? []);
	const jobPools = chooseJobPools(planning, plan, !hasNewShards && swaps.length > 0);
	const stored: StoredPlan = {
		root,
		presets,
		overrides,
		choices,
		conventions: settings.conventions,
		swaps,
		declared: declared.hooked,
		followsConfig: declared.hooked.length > 0 || Boolean(previous?.followsConfig),
		order: startingOrder(swaps, hasNewShards ? [] : (previous?.order ?? []), plannedOrder),
		requests,
		jobPools,
		reconfigureSeconds: previous?.reconfigureSeconds,
	};
	return {stored, fileNames};
}

const byName =
	<Named>(nameOf: (named: Named) => string) =>
	(a: Named, b: Named): number =>
		nameOf(a) < nameOf(b) ? -1 : 1;

function swappedSource(root: string, source: BuiltSource): SwappedSource {
	const files = source.commands.map(({file}) => file);
	return {
		path: displayPath(root, source.path),
		standIn: standInName(root, source),
		isMerged: source.format.standIn === 'none' || undefined,
		originals: source.commands.map(({file, spelledFile, output}) => ({
			file,
			spelledFile: spelledFile === file ? undefined : spelledFile,
			output,
		})),
		fallback: source.format.fallback?.(files) ?? {file: source.path},
	};
}

/** The written swap that these sources continue. */
function claimEarlier(
	unclaimed: Set<Swap>,
	target: string,
	sources: SwappedSource[],
): Swap | undefined {
	const paths = new Set(sources.map(source => source.path));
	const earlier = [...unclaimed].find(
		swap => swap.target === target && swap.sources.some(source => paths.has(source.path)),
	);
	if (earlier) unclaimed.delete(earlier);
	return earlier;
}

function freeName(wanted: string, taken: Set<string>): string {
	let name = wanted;
	while (taken.has(name)) name += '_';
	taken.add(name);
	return name;
}

const idsOf = (members: Array<Pick<Item, 'instance'>>): string[] =>
	members.filter(({instance}) => instance.isActive).map(({instance}) => instance.id);

const contentKey = (members: Array<Pick<Item, 'instance'>>): string => idsOf(members).sort().join();

type Assigned = {homes: Map<Item[], ShardFile>; files: Map<string, ShardFile>; hasNew: boolean};

function assignFiles(shards: Item[][], existing: FilledFile[], namer: Namer): Assigned {
	const byContent = new Map(
		existing.map(({shardFile, members}) => [contentKey(members), shardFile]),
	);
	const homes = new Map<Item[], ShardFile>();
	const files = new Map<string, ShardFile>();
	const settle = (items: Item[], file: ShardFile): void => {
		homes.set(items, file);
		files.set(file.name, file);
	};
	for (const items of shards) {
		const unchanged = byContent.get(contentKey(items));
		if (unchanged) settle(items, unchanged);
	}

	const fresh = shards.filter(items => !homes.has(items));
	let index = 0;
	for (const items of fresh) {
		while (files.has(namer('shard', index))) index++;
		settle(items, {name: namer('shard', index), ids: idsOf(items), isSpare: false});
	}
	if (fresh.length === 0) {
		// Dropping a file that edits have emptied would cost a reconfigure.
		const emptied = existing.filter(({members}) => idsOf(members).length === 0);
		for (const {shardFile} of emptied) files.set(shardFile.name, shardFile);
	}
	return {homes, files, hasNew: fresh.length > 0};
}

/** An inactive instance costs nothing today, but needs a shard for the day that flags change. */
function placeInactive(
	families: NonEmpty<Family>,
	files: ShardFile[],
	homes: Map<Item[], ShardFile>,
): void {
	const placed = new Set(files.flatMap(file => file.ids));
	const byPrologue = groupBy(homes, ([items]) => items[0]?.source.prologue);
	for (const family of families) {
		const own = byPrologue.get(family.sources[0]?.prologue)?.map(([, file]) => file) ?? [];
		const unplaced = family.inactive.filter(({id}) => !placed.has(id));
		const groups = [...groupBy(unplaced, ({group}) => group).values()];
		for (const [index, group] of groups.entries()) {
			own[index % own.length]?.ids.push(...unique(group.map(({id}) => id)));
		}
	}
}

/** A new order costs a reconfigure, so the written one comes first. */
function startingOrder(swaps: Swap[], written: string[], planned: string[]): string[] {
	const shardFiles = swaps.flatMap(swap => swap.shardFiles).filter(file => !file.isSpare);
	const names = new Set(shardFiles.map(file => file.name));
	return unique([...written, ...planned]).filter(name => names.has(name));
}
