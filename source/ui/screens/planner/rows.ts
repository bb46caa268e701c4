import path from 'node:path';
import type {Table} from '../../../lists/tables.ts';
import type {Job, List} from '../../../plan/types.ts';
import {descending, sum} from '../../../support/collections.ts';
import type {Account, Cause, Tally} from '../../../workspace/account.ts';
import type {Scope} from '../../state.ts';

/** A line of the planner's table. Its figures are those of the project's own build. */
export type Row = {
	name: string;
	cpuSeconds: number;
	improvableSeconds: number;
	compiles: number;
	instances: number;
} & (
	| {kind: 'all'; tally: Tally}
	| {kind: 'target'; tally: Tally; target: string}
	| {kind: 'list'; list: List}
	| {kind: 'table'; table: Table}
	| {kind: 'causes'; causes: Cause[]}
	| {kind: 'file'; cause: Cause; file: Cause['files'][number]}
);

/** The compiles of a list or a target. A list has a share of a compile that holds others too. */
export type Work = {jobs: Job[]; cpuSeconds: number};

export const noWork: Work = {jobs: [], cpuSeconds: 0};

export type Sources = {
	account: Account;
	lists: List[];
	tables: Table[];
	/** By list, in the project's own build. */
	original: Map<string, Work>;
};

export const orders = ['time', 'name', 'size'] as const;
export type Order = (typeof orders)[number];

/** A filter among the targets finds their lists too. */
export function rowsOf(sources: Sources, scope: Scope, order: Order, isFiltered: boolean): Row[] {
	const {account, tables} = sources;
	const sorted = (rows: Row[]): Row[] => sortRows(rows, order);
	if (scope.kind === 'lists') return sorted(listRows(sources));
	if (scope.kind === 'target')
		return sorted([...listRows(sources, scope.name), ...fileRows(account.causes, scope.name)]);

	const targets = sorted(account.targets.map(targetRow));
	if (isFiltered) return [...targets, ...sorted(listRows(sources)), ...tables.map(tableRow)];
	const name = account.only.length > 0 ? 'selected files' : 'whole build';
	const whole: Row = {...figuresOf(account), kind: 'all', name};
	return [whole, ...targets, ...tables.map(tableRow), ...causesRow(account.causes)];
}

export function matching<Named extends {name: string}>(rows: Named[], filter: string): Named[] {
	const words = filter.toLowerCase().split(' ');
	return rows.filter(({name}) => words.every(word => name.toLowerCase().includes(word)));
}

function sortRows(rows: Row[], order: Order): Row[] {
	if (order === 'name') return rows.toSorted((a, b) => (a.name < b.name ? -1 : 1));
	return descending(rows, row => (order === 'time' ? row.cpuSeconds : row.instances));
}

const noFigures = {cpuSeconds: 0, improvableSeconds: 0, compiles: 0, instances: 0};

const figuresOf = (tally: Tally) => ({
	tally,
	cpuSeconds: tally.all.seconds,
	improvableSeconds: tally.improvable.seconds,
	compiles: tally.all.compiles,
	instances: tally.instances,
});

/** A tree that is not configured has one target, with no name. */
const targetRow = (tally: Account['targets'][number]): Row => ({
	...figuresOf(tally),
	kind: 'target',
	name: tally.name || 'sources',
	target: tally.name,
});

const tableRow = (table: Table): Row => ({
	...noFigures,
	kind: 'table',
	name: table.name,
	table,
	instances: table.rows,
});

function causesRow(causes: Cause[]): Row[] {
	if (causes.length === 0) return [];
	const cpuSeconds = sum(causes, cause => cause.seconds);
	const compiles = sum(causes, cause => cause.compiles);
	return [
		{...noFigures, kind: 'causes', name: 'left whole, and why', causes, cpuSeconds, compiles},
	];
}

function listRows({lists, original}: Sources, target?: string): Row[] {
	return lists.flatMap((list): Row[] => {
		const {jobs, cpuSeconds} = original.get(list.name) ?? noWork;
		if (target !== undefined && !jobs.some(job => job.target === target)) return [];
		const figures = {cpuSeconds, improvableSeconds: cpuSeconds, compiles: jobs.length};
		return [{...figures, kind: 'list', name: list.name, list, instances: list.items.length}];
	});
}

const fileRows = (causes: Cause[], target: string): Row[] =>
	causes.flatMap(cause =>
		cause.files
			.filter(file => file.target === target)
			.map((file): Row => {
				const figures = {...noFigures, cpuSeconds: file.seconds, compiles: 1};
				return {...figures, kind: 'file', name: path.basename(file.path), cause, file};
			}),
	);

export function workByList(jobs: Job[]): Map<string, Work> {
	const byList = new Map<string, Work>();
	for (const job of jobs) {
		for (const {list} of job.items) {
			const work = byList.getOrInsertComputed(list, () => ({jobs: [], cpuSeconds: 0}));
			if (work.jobs.at(-1) !== job) work.jobs.push(job);
			work.cpuSeconds += job.cpuSeconds / job.items.length;
		}
	}
	return byList;
}

export function workByTarget(jobs: Job[]): Map<string, Work> {
	const byTarget = new Map<string, Work>();
	for (const job of jobs) {
		const work = byTarget.getOrInsertComputed(job.target, () => ({jobs: [], cpuSeconds: 0}));
		work.jobs.push(job);
		work.cpuSeconds += job.cpuSeconds;
	}
	return byTarget;
}
