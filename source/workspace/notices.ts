import {placeOf} from '../lists/describe.ts';
import {tableFormats} from '../lists/formats.ts';
import type {Plan} from '../plan/planner.ts';
import {largest, sum, unique} from '../support/collections.ts';
import {firstFew, formatBytes, plural} from '../support/text.ts';
import type {Planning} from './planning.ts';

const shownOfEach = 5;

export const turnedOff = ({dropped, project}: Planning): number =>
	dropped.ids.size +
	sum(
		project.declared.tables.flatMap(table => table.entries),
		entry => Number(entry.count === 0),
	);

export const tableNotices = ({project, choices}: Pick<Planning, 'project' | 'choices'>): string[] =>
	tableFormats.flatMap(format => {
		const tables = project.tables.filter(table => table.format === format.name);
		return tables.length > 0 ? format.explain(tables, choices, project.build?.cache) : [];
	});

/** What the user must know about a plan besides its figures. */
export function planNotices(planning: Planning, plan: Plan): string[] {
	const {project, dropped, limits} = planning;
	const {root, skipped} = project;
	const withoutGeneric = dropped.withoutGeneric.map(
		({instances: [first], nearest}) =>
			`${first!.list} has no generic row, so it keeps every row${nearest ? `; the nearest is ${placeOf(root, nearest)}` : ''}`,
	);
	const heaviest = largest(plan.jobs, job => job.bytes);
	return [
		...(turnedOff(planning) > 0
			? [`${plural(turnedOff(planning), 'instance')} turned off by your choices`]
			: []),
		...tableNotices(planning),
		...firstFew(unique(withoutGeneric), shownOfEach, 'more such list'),
		...(plan.safeJobs < limits.jobs
			? [`Only ${plural(plan.safeJobs, 'job')} at a time fit in ${formatBytes(limits.memory)}`]
			: []),
		...(heaviest > limits.memory
			? [`One compile alone needs about ${formatBytes(heaviest)}, more than the budget`]
			: []),
		...firstFew(
			skipped.map(entry => `Left whole: ${placeOf(root, entry)}: ${entry.reason}`),
			shownOfEach,
			'more file',
		),
	];
}
