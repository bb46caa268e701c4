import * as z from 'zod';
import {strategies} from '../model/choices.ts';
import {precisions} from '../model/precision.ts';
import {makePlan, type Plan} from '../plan/planner.ts';
import type {Family, Item} from '../plan/types.ts';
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
	}),
	sources: z.array(z.string()),
	/** Each shard's instance ids, separated by spaces: one line a shard keeps diffs short. */
	shards: z.array(z.string()),
});

/** A plan for a team to commit. It holds nothing about the machine that made it. */
export type SavedPlan = z.infer<typeof savedPlanSchema>;

export function saveSavedPlan(file: string, {project, choices}: Planning, plan: Plan): void {
	const {only, strategy, precision, genericOnly} = choices;
	const shared: SavedPlan = {
		choices: {only, strategy, precision, genericOnly},
		sources: [...plan.layout.keys()]
			.flatMap(family =>
				family.sources
					.filter(source => !isInside(project.buildPath, source.path))
					.map(source => displayPath(project.root, source.path)),
			)
			.sort(),
		shards: plan.shards.map(job =>
			job.items
				.map(item => item.instance.id)
				.sort()
				.join(' '),
		),
	};
	writeStored(file, {schema: savedPlanSchema}, shared, '\t');
}

export function readSavedPlan(file: string): SavedPlan {
	const fix = `Make it again: shard-tui plan --save ${file}`;
	const data = readStored(file, {schema: savedPlanSchema}, fix);
	if (!data) throw new UserError(`${file} is missing, or is not a saved plan.`, fix);
	return data;
}

export type Applied = {plan: Plan; added: number; removed: number};

/** Uses no cost, so the shards are the same on every machine. A row that the plan lacks joins the smallest shard. */
export function applySavedPlan(
	{project, workload, choices, limits}: Planning,
	shared: SavedPlan,
): Applied {
	const places = new Map(
		shared.shards.flatMap((ids, index) => ids.split(' ').map(id => [id, index] as const)),
	);
	const listed = new Set(shared.sources);
	const order = new Map<Item[], number>();
	let added = 0;
	const pinned = new Map(
		workload.families.map((family): [Family, Item[][] | undefined] => {
			const isPlanned =
				family.sources.some(source => listed.has(displayPath(project.root, source.path))) ||
				family.items.some(item => places.has(item.instance.id));
			if (!family.hasDropped && !isPlanned) return [family, undefined];
			const byPlace = groupBy(family.items, item => places.get(item.instance.id));
			const unplanned = byPlace.get(undefined) ?? [];
			added += unplanned.length;
			if (byPlace.size > 1) byPlace.delete(undefined);
			for (const row of byPlace.has(undefined)
				? []
				: groupBy(unplanned, item => item.group).values())
				minBy(byPlace.values(), items => items.length)!.push(...row);
			for (const [place, items] of byPlace) order.set(items, place ?? shared.shards.length);
			return [family, [...byPlace.values()]];
		}),
	);
	const plan = makePlan({workload, choices, limits, pinned});
	const present = new Set(project.sources.flatMap(source => source.instances.map(({id}) => id)));
	const shards = plan.shards.toSorted((a, b) => order.get(a.items)! - order.get(b.items)!);
	return {
		plan: {...plan, shards},
		added,
		removed: sum(places.keys(), id => Number(!present.has(id))),
	};
}
