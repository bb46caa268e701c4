import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import {loadOf} from '../plan/shard-load.ts';
import type {Family, Item, Job, Workload} from '../plan/types.ts';
import {byPath, reconcileSwap} from '../state/reconcile.ts';
import {sum, unique} from '../support/collections.ts';
import {statOf} from '../support/files.ts';
import type {Steps} from '../support/steps.ts';
import type {Project} from './load.ts';

/** A family as the build directory has it. */
export type WrittenFamily = {
	/** Undefined where it is whole. */
	shards: Item[][] | undefined;
	/** Whether so much of it is built that a new plan would add work. */
	isBuilt: boolean;
	/** Those of its shards, or of its own compiles, that have an object. */
	built: Item[][];
};

export type WrittenLayout = Map<Family, WrittenFamily>;

type Directory = {
	project: Pick<Project, 'stored' | 'root' | 'buildPath' | 'currentCommands' | 'sources'>;
	workload: Pick<Workload, 'families'>;
	dropped: {ids: ReadonlySet<string>};
};

/** With edited rows in their spares. A family that must be planned anew is absent. */
export function* searchWrittenLayout(directory: Directory): Steps<WrittenLayout> {
	const {layout, unusable} = yield* searchSwapped(directory);
	for (const family of directory.workload.families) {
		if (layout.has(family) || unusable.has(family) || family.hasDropped) continue;
		yield;
		layout.set(family, asWhole(family, directory.project.buildPath));
	}
	for (const family of unusable) layout.delete(family);
	return layout;
}

function* searchSwapped({project, workload, dropped}: Directory) {
	const {stored, root, buildPath, currentCommands, sources} = project;
	const layout = new Map<Family, WrittenFamily & {shards: Item[][]}>();
	const unusable = new Set<Family>();
	if (!stored?.swaps.length) return {layout: new Map<Family, WrittenFamily>(), unusable};

	const outputs = new Map(currentCommands.map(({file, output}) => [path.basename(file), output]));
	const familyOf = new Map<BuiltSource, Family>();
	const itemOf = new Map<Family, Map<string, Item>>();
	for (const family of workload.families) {
		for (const source of family.sources) familyOf.set(source, family);
	}
	const itemsById = (family: Family): Map<string, Item> =>
		itemOf.getOrInsertComputed(
			family,
			() => new Map(family.items.map(item => [item.instance.id, item])),
		);
	const familiesOf = (members: BuiltSource[]): Family[] =>
		unique(members.flatMap(source => familyOf.get(source) ?? []));
	const entryOf = (family: Family) =>
		layout.getOrInsertComputed(family, () => ({shards: [], isBuilt: false, built: []}));
	const known = byPath(sources);

	for (const swap of stored.swaps) {
		yield;
		const {shardFiles, members, unplaced} = reconcileSwap(root, swap, known, dropped.ids);
		for (const {shardFile, members: placed} of shardFiles) {
			const [family, ...others] = familiesOf(placed.map(({source}) => source));
			if (!family) continue;
			if (others.length > 0) for (const mixed of [family, ...others]) unusable.add(mixed);
			const shard = placed.flatMap(({instance}) => itemsById(family).get(instance.id) ?? []);
			if (shard.length === 0) continue;
			const entry = entryOf(family);
			entry.shards.push(shard);
			if (builtAt(buildPath, outputs.get(shardFile.name)) === undefined) continue;
			entry.built.push(shard);
			entry.isBuilt = true;
		}

		const swapped = new Set(members.filter(source => !unplaced.has(source)));
		for (const family of familiesOf(members)) {
			const {shards} = entryOf(family);
			if (family.sources.every(source => swapped.has(source))) continue;
			// A few new files are no reason to merge all the others anew.
			const added = family.items.filter(item => !swapped.has(item.source));
			if (family.isMerged && added.length <= mostAddedFiles) shards.push(added);
			else unusable.add(family);
		}
	}
	return {layout: new Map<Family, WrittenFamily>(layout), unusable};
}

const mostAddedFiles = 32;

export const builtAt = (buildPath: string, output: string | undefined): number | undefined =>
	output ? statOf(path.resolve(buildPath, output))?.mtimeMs : undefined;

function asWhole(family: Family, buildPath: string): WrittenFamily {
	const fresh = new Set(family.whole.filter(job => isFresh(job, buildPath)));
	const built = Array.from(fresh, job => job.items);
	if (fresh.size === 0) return {shards: undefined, isBuilt: false, built};
	const secondsLeft = sum(family.whole, job => (fresh.has(job) ? 0 : job.seconds));
	return {shards: undefined, isBuilt: secondsLeft < loadOf(family, family.items).seconds, built};
}

/** Whether its object is newer than its source and its lists. Other headers are not looked at. */
function isFresh({output, source, items}: Job, buildPath: string): boolean {
	const built = builtAt(buildPath, output);
	if (built === undefined || !source) return false;
	const files = unique([source.path, ...items.map(item => item.instance.file)]);
	return files.every(file => (statOf(file)?.mtimeMs ?? 0) <= built);
}
