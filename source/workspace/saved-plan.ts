import * as z from 'zod';
import {strategies} from '../model/choices.ts';
import {precisions} from '../model/precision.ts';
import {makePlan, type PartialLayout, type Plan} from '../plan/planner.ts';
import type {Item, Job} from '../plan/types.ts';
import {readStored, writeStored} from '../state/stored.ts';
import {groupBy, minBy, sum} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isInside} from '../support/files.ts';
import type {Planning} from './planning.ts';

const savedPlanSchema = z.object({
	choices: z.object({
		only: z.array(z.string()).optional(),
		strategy: z.enum(strategies).optional(),
		precision: z.array(z.enum(precisions)).optional(),
		genericOnly: z.array(z.string()).optional(),
		keepNearest: z.boolean().optional(),
	}),
	sources: z.array(z.string()),
	/** Each shard's instance ids, separated by spaces: one line a shard keeps diffs short. */
	shards: z.array(z.string()),
});

/** A plan for a team to commit. It holds nothing about the machine that made it. */
export type SavedPlan = z.infer<typeof savedPlanSchema>;

const idSeparator = ' ';

export function saveSavedPlan(
	file: string,
	{project, choices}: Pick<Planning, 'project' | 'choices'>,
	plan: Plan,
): void {
	const {only, strategy, precision, genericOnly, keepNearest} = choices;
	const sources = [...plan.layout.keys()]
		.flatMap(family => family.sources)
		.filter(source => !isInside(project.buildPath, source.path))
		.map(source => displayPath(project.root, source.path));
	const idsOf = ({items}: Job): string[] => items.map(item => item.instance.id).sort();
	const saved: SavedPlan = {
		choices: {only, strategy, precision, genericOnly, keepNearest},
		sources: sources.sort(),
		shards: plan.shards.map(job => idsOf(job).join(idSeparator)),
	};
	writeStored(file, {schema: savedPlanSchema}, saved, '\t');
}

export function readSavedPlan(file: string): SavedPlan {
	const fix = `Make it again: shard-tui plan --save ${file}`;
	const saved = readStored(file, {schema: savedPlanSchema}, fix);
	if (!saved) throw new UserError(`${file} is missing, or is not a saved plan.`, fix);
	return saved;
}

export type Applied = {plan: Plan; added: number; removed: number};

/** The number of the saved shard that holds each instance. */
type Places = Map<string, number>;

/** Uses no cost, so the shards are the same on every machine. */
export function applySavedPlan(
	{
		project,
		workload,
		choices,
		limits,
	}: Pick<Planning, 'project' | 'workload' | 'choices' | 'limits'>,
	saved: SavedPlan,
): Applied {
	const places: Places = new Map(
		saved.shards.flatMap((ids, place) => ids.split(idSeparator).map(id => [id, place] as const)),
	);
	const listed = new Set(saved.sources);
	const pinned: PartialLayout = new Map();
	let added = 0;
	for (const family of workload.families) {
		const known = sum(family.items, item => Number(places.has(item.instance.id)));
		const isListed = family.sources.some(source =>
			listed.has(displayPath(project.root, source.path)),
		);
		const isSwapped = known > 0 || isListed || family.hasDropped;
		pinned.set(family, isSwapped ? savedShards(family.items, places) : undefined);
		if (isSwapped) added += family.items.length - known;
	}

	const plan = makePlan({workload, choices, limits, pinned});
	const placeOf = ({items: [first]}: Job): number =>
		(first && places.get(first.instance.id)) ?? saved.shards.length;
	const present = new Set(project.sources.flatMap(source => source.instances.map(({id}) => id)));
	return {
		plan: {...plan, shards: plan.shards.toSorted((a, b) => placeOf(a) - placeOf(b))},
		added,
		removed: sum(places.keys(), id => Number(!present.has(id))),
	};
}

/** A row that the plan lacks joins the shard with the fewest instances. */
function savedShards(items: Item[], places: Places): Item[][] {
	const byPlace = groupBy(items, item => places.get(item.instance.id));
	const unplanned = byPlace.get(undefined) ?? [];
	byPlace.delete(undefined);
	if (byPlace.size === 0) return unplanned.length > 0 ? [unplanned] : [];

	const shards = [...byPlace.values()];
	for (const row of groupBy(unplanned, item => item.group).values()) {
		minBy(shards, shard => shard.length)?.push(...row);
	}
	return shards;
}
