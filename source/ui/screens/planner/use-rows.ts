import {useMemo} from 'react';
import type {Job} from '../../../plan/types.ts';
import {sum} from '../../../support/collections.ts';
import {useSession} from '../../session.ts';
import type {Scope} from '../../state.ts';
import {holdsInstances} from '../../text/timelines.ts';
import {
	matching,
	noWork,
	type Order,
	orders,
	type Row,
	rowsOf,
	type Work,
	workByList,
	workByTarget,
} from './rows.ts';

/** A row's compiles in one build. */
export type WorkOf = (row: Row | undefined) => Work;

export type Rows = {rows: Row[]; order: Order; original: WorkOf; planned: WorkOf};

export function useRows(scope: Scope): Rows {
	const {preview, view} = useSession().state;
	const {account, plan, outlook, planning} = preview;
	const {lists} = planning.workload;
	const {tables} = planning.project;
	const {filter} = view;
	const order = orders[view.order % orders.length] ?? 'time';
	const isFiltered = filter !== '';

	const original = useMemo(() => indexWork(outlook.baseline.jobs), [outlook.baseline.jobs]);
	const planned = useMemo(() => indexWork(plan.jobs), [plan.jobs]);
	const all = useMemo(
		() => rowsOf({account, lists, tables, original: original.byList}, scope, order, isFiltered),
		[account, lists, tables, original, scope, order, isFiltered],
	);
	const rows = useMemo(() => matching(all, filter), [all, filter]);
	return {rows, order, original: original.workOf, planned: planned.workOf};
}

function indexWork(all: Job[]): {byList: Map<string, Work>; workOf: WorkOf} {
	const jobs = all.filter(job => job.kind !== 'step');
	const [byList, byTarget] = [workByList(jobs), workByTarget(jobs)];
	const whole = {jobs, cpuSeconds: sum(jobs, job => job.cpuSeconds)};
	const workOf: WorkOf = row => {
		if (row?.kind === 'list') return byList.get(row.list.name) ?? noWork;
		if (row?.kind === 'target') return byTarget.get(row.target) ?? noWork;
		return row?.kind === 'all' ? whole : noWork;
	};
	return {byList, workOf};
}

/** Which compiles the picture marks for a row. */
export function markOf(row: Row | undefined, workOf: WorkOf): (job: Job) => boolean {
	switch (row?.kind) {
		case 'target':
			return job => job.target === row.target;
		case 'list': {
			const jobs = new Set(workOf(row).jobs);
			return job => jobs.has(job);
		}
		case 'file':
			return job => job.kind === 'other' && row.file.path.endsWith(job.name);
		case 'causes':
			return job => job.kind === 'other';
		default:
			return holdsInstances;
	}
}
