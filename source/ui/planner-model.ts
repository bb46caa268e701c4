import path from 'node:path';
import type {Table} from '../lists/tables.ts';
import type {Skipped} from '../lists/types.ts';
import {instanceJobs} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import type {Item, Job, List} from '../plan/types.ts';
import {cached, descending, sum} from '../support/collections.ts';
import type {Planning} from '../workspace/planning.ts';
import type {State} from './state.ts';

/** A line of the planner's left pane. */
export type Row = {label: string; size: number} & (
	| {kind: 'all'}
	| {kind: 'list'; list: List; seconds: number}
	| {kind: 'table'; table: Table}
	| {kind: 'skipped'; entry: Skipped}
);

const rowsByWorkload = new WeakMap<Planning['workload'], Map<string, Row[]>>();

export function plannerRows({planning, sort, views}: State): Row[] {
	const {workload, project} = planning!;
	const sorted = cached(
		cached(rowsByWorkload, workload, () => new Map()),
		sort,
		() => {
			const lists = workload.lists.map((list): Row & {seconds: number} => {
				const seconds =
					sum(list.items, item => item.seconds) +
					sum(new Set(list.items.map(item => item.group)), group => group.seconds);
				return {
					kind: 'list',
					list,
					seconds,
					size: list.items.length,
					label: `${list.name}${list.sources.length > 1 ? ` ×${list.sources.length}` : ''}`,
				};
			});
			return [
				...(sort === 'name'
					? lists.sort((a, b) => a.label.localeCompare(b.label))
					: descending(lists, row => (sort === 'time' ? row.seconds : row.size))),
				...project.tables.map(
					(table): Row => ({kind: 'table', table, label: table.name, size: table.rows}),
				),
				...project.skipped.map(
					(entry): Row => ({kind: 'skipped', entry, label: path.basename(entry.path), size: 0}),
				),
			];
		},
	);
	const {filter} = views[0]!;
	if (filter === '')
		return [
			{
				kind: 'all',
				label: 'all lists',
				size: sum(workload.families, family => family.items.length),
			},
			...sorted,
		];
	const words = filter.toLowerCase().split(' ');
	return sorted.filter(({label}) => words.every(word => label.toLowerCase().includes(word)));
}

export const selectedRow = (state: State): Row | undefined => {
	const rows = plannerRows(state);
	return rows[Math.min(state.views[0]!.row, rows.length - 1)];
};

const jobsByPlan = new WeakMap<Plan, Map<List | undefined, Job[]>>();

/** The compiles that hold a list's instances, or any instances. A file's empty pieces count too. */
export function jobsOf(plan: Plan, list: List | undefined): Job[] {
	return cached(
		cached(jobsByPlan, plan, () => new Map()),
		list,
		() => {
			const holders = instanceJobs(plan);
			if (!list) return descending(holders, job => job.seconds);
			const holds = (job: Job): boolean =>
				job.items.length === 0
					? list.sources.includes(job.source!)
					: job.items.some(item => item.list === list.name);
			const sources = new Set(list.sources);
			return holders.filter(
				job => job.family!.sources.some(source => sources.has(source)) && holds(job),
			);
		},
	);
}

export const jobsOfRow = (plan: Plan, row: Row | undefined): Job[] =>
	row?.kind === 'list'
		? jobsOf(plan, row.list)
		: row?.kind === 'all'
			? jobsOf(plan, undefined)
			: [];

/** The count that the user fixed for a row, if any. */
export const fixedCount = ({choices}: Planning, row: Row): number | undefined =>
	row.kind === 'all'
		? choices.shards
		: row.kind === 'list' && Object.hasOwn(choices.listShards ?? {}, row.list.name)
			? choices.listShards![row.list.name]
			: undefined;

/** The uses of one row stand together. */
export const byRow = (items: Item[]): Item[] =>
	items.toSorted(
		(a, b) =>
			a.instance.file.localeCompare(b.instance.file) ||
			a.instance.line - b.instance.line ||
			a.group.key.localeCompare(b.group.key),
	);
