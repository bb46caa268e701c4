import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import {sparesPerSwap} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import type {Family, Item} from '../plan/types.ts';
import {byPath, reconcileSwap} from '../state/reconcile.ts';
import type {ShardFile, StoredPlan, Swap, SwappedSource} from '../state/stored-plan.ts';
import {groupBy, range, unique} from '../support/collections.ts';
import {digest, displayPath} from '../support/files.ts';
import type {Planning} from '../workspace/planning.ts';
import {chooseJobPool} from './job-pool.ts';

export type Materialized = {stored: StoredPlan; fileNames: Map<Item[], string>};

const fileSafe = (name: string): string =>
	name
		.replaceAll(/[^\w+-]/g, '_')
		.replace(/^\W/, '_')
		.slice(0, 120);

export const standInFor = (root: string, {path: file, commands}: BuiltSource): string =>
	`${fileSafe(path.basename(file).replace(/\..*/, ''))}.${digest(displayPath(root, file), 6)}${path.extname(commands[0]?.file ?? '')}`;

const contentKey = (ids: string[]): string => ids.toSorted().join();

/** Gives a plan's shards their files. With `reusesFiles`, a shard that has not changed keeps its file, and so its object. */
export function materialize(planning: Planning, plan: Plan, reusesFiles = true): Materialized {
	const {project, choices, overrides, requests} = planning;
	const {root, stored: previous} = project;
	const fileNames = new Map<Item[], string>();
	const known = byPath(project.sources);
	const earlierSwaps = new Set(reusesFiles ? previous?.swaps : []);
	const takenNames = new Set<string>();
	let hasNewShards = false;

	const swaps = Array.from(
		groupBy(plan.layout.keys(), family => family.swap).values(),
		(families): Swap => {
			const sources = families
				.flatMap(family => family.sources)
				.sort((a, b) => (a.path < b.path ? -1 : 1));
			const swapped = sources.map((source): SwappedSource => {
				const files = source.commands.map(({file}) => file);
				const originals = source.commands.map(({file, output}) => ({file, output}));
				return {
					path: displayPath(root, source.path),
					standIn: standInFor(root, source),
					originals,
					fallback: source.format.fallback?.(files) ?? {file: source.path},
				};
			});
			const {target} = families[0]!;
			const paths = new Set(swapped.map(source => source.path));
			const earlier = [...earlierSwaps].find(
				swap => swap.target === target && swap.sources.some(source => paths.has(source.path)),
			);
			if (earlier) earlierSwaps.delete(earlier);
			let name = earlier?.name ?? `${fileSafe(target)}.${digest(swapped[0]!.path, 4)}`;
			while (takenNames.has(name) || [...earlierSwaps].some(swap => swap.name === name))
				name += '_';
			takenNames.add(name);
			const nameOf = (role: string, index: number): string =>
				`${name}.${role}${index}${path.extname(swapped[0]!.standIn)}`;

			const filled = earlier
				? reconcileSwap(root, earlier, known, planning.dropped.ids).shardFiles
				: [];
			const unchanged = new Map(
				filled.map(({shardFile, members}) => [
					contentKey(
						members.filter(({instance}) => instance.isActive).map(({instance}) => instance.id),
					),
					shardFile,
				]),
			);
			const shardFiles = new Map<string, ShardFile>();
			const shards = plan.shards
				.filter(job => families.includes(job.family!))
				.map(job => job.items);
			const fresh = shards.filter(items => {
				const shardFile = unchanged.get(contentKey(items.map(item => item.instance.id)));
				if (shardFile) shardFiles.set(shardFile.name, shardFile);
				if (shardFile) fileNames.set(items, shardFile.name);
				return !shardFile;
			});
			let index = 0;
			for (const items of fresh) {
				while (shardFiles.has(nameOf('shard', index))) index++;
				shardFiles.set(nameOf('shard', index), {
					name: nameOf('shard', index),
					ids: items.map(item => item.instance.id),
					isSpare: false,
				});
				fileNames.set(items, nameOf('shard', index));
				hasNewShards = true;
			}
			// Dropping a shardFile that edits have emptied would cost a reconfigure.
			for (const {shardFile, members} of fresh.length === 0 ? filled : []) {
				if (!members.some(({instance}) => instance.isActive))
					shardFiles.set(shardFile.name, shardFile);
			}
			for (const spare of range(sparesPerSwap).map(number => nameOf('spare', number))) {
				if (!shardFiles.has(spare)) shardFiles.set(spare, {name: spare, ids: [], isSpare: true});
			}
			placeInactive(families, plan, shardFiles, fileNames);
			return {
				name,
				target,
				namesLanguage: sources[0]!.commands[0]?.flags.text.includes(' -x c++ ') ?? false,
				sources: swapped,
				shardFiles: [...shardFiles.values()].sort(
					(a, b) => Number(a.isSpare) - Number(b.isSpare) || (a.name < b.name ? -1 : 1),
				),
			};
		},
	);

	const shardSlots = new Set(
		swaps.flatMap(swap =>
			swap.shardFiles.filter(shardFile => !shardFile.isSpare).map(shardFile => shardFile.name),
		),
	);
	const order = unique([
		...(hasNewShards ? [] : (previous?.order ?? [])),
		...plan.shards.map(job => fileNames.get(job.items)!),
	]).filter(name => shardSlots.has(name));
	const {presets, settings} = project;
	const jobPool = chooseJobPool(planning, plan, !hasNewShards && swaps.length > 0);
	return {
		stored: {
			root,
			presets,
			overrides,
			choices,
			conventions: settings.conventions,
			swaps,
			declared: project.declared.hooked,
			order,
			requests,
			unreachable: previous?.unreachable ?? [],
			jobPool,
		},
		fileNames,
	};
}

/** A row that an `#if` removes costs nothing today, but must be in some shard for the day that the flags change. */
function placeInactive(
	families: Family[],
	plan: Plan,
	shardFiles: Map<string, ShardFile>,
	fileNames: Map<Item[], string>,
): void {
	const placed = new Set([...shardFiles.values()].flatMap(shardFile => shardFile.ids));
	for (const family of families) {
		const homes = plan.layout.get(family)!.map(items => shardFiles.get(fileNames.get(items)!)!);
		const rows = groupBy(
			family.inactive.filter(({id}) => !placed.has(id)),
			({group}) => group,
		);
		for (const [index, row] of [...rows.values()].entries())
			homes[index % homes.length]?.ids.push(...unique(row.map(({id}) => id)));
	}
}
