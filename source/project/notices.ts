import {placeOf} from '../lists/describe.ts';
import type {Plan} from '../plan/planner.ts';
import {largest, unique} from '../support/collections.ts';
import {formatBytes, plural} from '../support/text.ts';
import type {Planning} from './planning.ts';

const shownOfEach = 5;

function firstFew(lines: string[], noun: string): string[] {
	return [
		...lines.slice(0, shownOfEach),
		...(lines.length > shownOfEach ? [`…and ${plural(lines.length - shownOfEach, noun)}`] : []),
	];
}

/** What the user must know about a plan besides its figures. */
export function planNotices({project, dropped, limits}: Planning, plan: Plan): string[] {
	const {root, skipped} = project;
	const withoutGeneric = dropped.withoutGeneric.map(
		({instances: [first], nearest}) =>
			`${first!.list} has no generic row, so it keeps every row${nearest ? `; the nearest is ${placeOf(root, nearest)}` : ''}`,
	);
	const heaviest = largest(plan.jobs, job => job.bytes);
	return [
		...(dropped.ids.size > 0 ? [`${plural(dropped.ids.size, 'instance')} turned off by your choices`] : []),
		...firstFew(unique(withoutGeneric), 'more such list'),
		...(plan.safeJobs < limits.jobs
			? [`Only ${plural(plan.safeJobs, 'job')} at a time fit in ${formatBytes(limits.memory)}`]
			: []),
		...(heaviest > limits.memory
			? [`One compile alone needs about ${formatBytes(heaviest)}, more than the budget`]
			: []),
		...firstFew(
			skipped.map(entry => `Left whole: ${placeOf(root, entry)}: ${entry.reason}`),
			'more file',
		),
	];
}
