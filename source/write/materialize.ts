import path from 'node:path';
import {sparesPerPool} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import type {Family, Item} from '../plan/types.ts';
import type {Planning} from '../project/planning.ts';
import type {BuiltSource} from '../project/sources.ts';
import {groupBy, range, unique} from '../support/collections.ts';
import {digest, displayPath} from '../support/files.ts';
import {byPath, reconcilePool} from './render.ts';
import type {Pool, Slot, StoredPlan, SwappedSource} from './stored-plan.ts';

export type Materialized = {stored: StoredPlan; slotNames: Map<Item[], string>};

const fileSafe = (name: string): string =>
	name
		.replaceAll(/[^\w+-]/g, '_')
		.replace(/^\W/, '_')
		.slice(0, 120);

export const standInFor = (root: string, {path: file, commands}: BuiltSource): string =>
	`${fileSafe(path.basename(file).replace(/\..*/, ''))}.${digest(displayPath(root, file), 6)}${path.extname(commands[0]?.file ?? '')}`;

const contentKey = (ids: string[]): string => ids.toSorted().join();

/** Gives a plan's shards their files. With `reusesSlots`, a shard that has not changed keeps its file, and so its object. */
export function materialize(planning: Planning, plan: Plan, reusesSlots = true): Materialized {
	const {project, choices, overrides, requests} = planning;
	const {root, stored: previous} = project;
	const slotNames = new Map<Item[], string>();
	const known = byPath(project.sources);
	const earlierPools = new Set(reusesSlots ? previous?.pools : []);
	const takenNames = new Set<string>();
	let hasNewShards = false;

	const pools = Array.from(groupBy(plan.layout.keys(), family => family.pool).values(), (families): Pool => {
		const sources = families.flatMap(family => family.sources).sort((a, b) => (a.path < b.path ? -1 : 1));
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
		const earlier = [...earlierPools].find(
			pool => pool.target === target && pool.sources.some(source => paths.has(source.path)),
		);
		if (earlier) earlierPools.delete(earlier);
		let name = earlier?.name ?? `${fileSafe(target)}.${digest(swapped[0]!.path, 4)}`;
		while (takenNames.has(name) || [...earlierPools].some(pool => pool.name === name)) name += '_';
		takenNames.add(name);
		const nameOf = (role: string, index: number): string =>
			`${name}.${role}${index}${path.extname(swapped[0]!.standIn)}`;

		const filled = earlier ? reconcilePool(root, earlier, known, planning.dropped.ids).slots : [];
		const unchanged = new Map(
			filled.map(({slot, members}) => [
				contentKey(members.filter(({instance}) => instance.isActive).map(({instance}) => instance.id)),
				slot,
			]),
		);
		const slots = new Map<string, Slot>();
		const shards = plan.shards.filter(job => families.includes(job.family!)).map(job => job.items);
		const fresh = shards.filter(items => {
			const slot = unchanged.get(contentKey(items.map(item => item.instance.id)));
			if (slot) slots.set(slot.name, slot);
			if (slot) slotNames.set(items, slot.name);
			return !slot;
		});
		let index = 0;
		for (const items of fresh) {
			while (slots.has(nameOf('shard', index))) index++;
			slots.set(nameOf('shard', index), {
				name: nameOf('shard', index),
				ids: items.map(item => item.instance.id),
				isSpare: false,
			});
			slotNames.set(items, nameOf('shard', index));
			hasNewShards = true;
		}
		// Dropping a slot that edits have emptied would cost a reconfigure.
		for (const {slot, members} of fresh.length === 0 ? filled : []) {
			if (!members.some(({instance}) => instance.isActive)) slots.set(slot.name, slot);
		}
		for (const spare of range(sparesPerPool).map(number => nameOf('spare', number))) {
			if (!slots.has(spare)) slots.set(spare, {name: spare, ids: [], isSpare: true});
		}
		placeDormant(families, plan, slots, slotNames);
		return {
			name,
			target,
			namesLanguage: sources[0]!.commands[0]?.flags.text.includes(' -x c++ ') ?? false,
			sources: swapped,
			slots: [...slots.values()].sort((a, b) => Number(a.isSpare) - Number(b.isSpare) || (a.name < b.name ? -1 : 1)),
		};
	});

	const shardSlots = new Set(pools.flatMap(pool => pool.slots.filter(slot => !slot.isSpare).map(slot => slot.name)));
	const order = unique([
		...(hasNewShards ? [] : (previous?.order ?? [])),
		...plan.shards.map(job => slotNames.get(job.items)!),
	]).filter(name => shardSlots.has(name));
	const {presets, settings} = project;
	const jobPool = chooseJobPool(planning, plan, !hasNewShards && pools.length > 0);
	return {
		stored: {
			root,
			presets,
			overrides,
			choices,
			conventions: settings.conventions,
			pools,
			declared: project.declared.hooked,
			order,
			requests,
			unreachable: previous?.unreachable ?? [],
			jobPool,
		},
		slotNames,
	};
}

/** A row that an `#if` removes costs nothing today, but must be in some shard for the day that the flags change. */
function placeDormant(families: Family[], plan: Plan, slots: Map<string, Slot>, slotNames: Map<Item[], string>): void {
	const placed = new Set([...slots.values()].flatMap(slot => slot.ids));
	for (const family of families) {
		const homes = plan.layout.get(family)!.map(items => slots.get(slotNames.get(items)!)!);
		const rows = groupBy(
			family.dormant.filter(({id}) => !placed.has(id)),
			({group}) => group,
		);
		for (const [index, row] of [...rows.values()].entries())
			homes[index % homes.length]?.ids.push(...unique(row.map(({id}) => id)));
	}
}

/** A new depth costs a reconfigure, so the old one stays while it is safe and does not hold the build back. */
function chooseJobPool(
	{project, limits, choices, workload}: Planning,
	plan: Plan,
	areShardsKept: boolean,
): StoredPlan['jobPool'] {
	const earlier = project.stored;
	const isOldDepthFine =
		(earlier?.jobPool?.depth ?? Infinity) <= plan.safeJobs &&
		(earlier?.jobPool?.depth ?? Infinity) >= Math.min(limits.jobs, plan.safeJobs);
	// Without a budget from the user, only plain ninja's default of cores + 2 needs a guard.
	const isNeeded = plan.safeJobs < (choices.memory === undefined ? limits.jobs + 2 : Infinity);
	if (!isNeeded) return areShardsKept && isOldDepthFine ? earlier?.jobPool : undefined;
	const targets = workload.targets.map(target => target.name).sort();
	return {depth: isOldDepthFine && earlier?.jobPool ? earlier.jobPool.depth : plan.safeJobs, targets};
}
