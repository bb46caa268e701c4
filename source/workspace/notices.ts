import {placeOf} from '../lists/describe.ts';
import type {Dropped} from '../lists/dropped.ts';
import {tableFormats} from '../lists/formats.ts';
import type {Instance} from '../model/instance.ts';
import type {Forecast, Limits} from '../plan/types.ts';
import {groupBy, largest, sum, unique} from '../support/collections.ts';
import {firstFew, formatBytes, plural} from '../support/text.ts';
import type {Planning} from './planning.ts';

const shownOfEach = 5;

export function turnedOff({dropped, project}: Pick<Planning, 'dropped' | 'project'>): number {
	const entries = project.declared.tables.flatMap(table => table.entries);
	return dropped.ids.size + sum(entries, entry => Number(entry.count === 0));
}

export const tableNotices = ({project, choices}: Pick<Planning, 'project' | 'choices'>): string[] =>
	tableFormats.flatMap(format => {
		const tables = project.tables.filter(table => table.format === format.name);
		return tables.length > 0 ? format.explain(tables, choices, project.build?.cache) : [];
	});

/** What the user must know about a plan besides its figures. */
export function planNotices(
	planning: Pick<Planning, 'project' | 'dropped' | 'choices' | 'limits'>,
	plan: Forecast,
): string[] {
	const {project, dropped, limits} = planning;
	const {root, skipped} = project;
	const off = turnedOff(planning);
	const causes = groupBy(skipped, entry => `${placeOf(root, entry)}: ${entry.reason}`);
	const leftWhole = Array.from(causes, ([cause, {length}]) =>
		length > 1 ? `Left whole: ${cause} (${plural(length, 'file')})` : `Left whole: ${cause}`,
	);
	return [
		...(off > 0 ? [`${plural(off, 'instance')} turned off by your choices`] : []),
		...tableNotices(planning),
		...choiceNotices(dropped, root),
		...memoryNotices(plan, limits),
		...firstFew(leftWhole, shownOfEach, 'more cause'),
	];
}

/** Where a choice to turn instances off does less than it says. */
function* choiceNotices(dropped: Dropped, root: string): Generator<string> {
	const {absent, withoutGeneric, reducedToNearest, unclear, fixed} = dropped;
	if (absent.length > 0) yield `No instance in the selection is ${absent.join(' or ')}`;

	const unreduced = withoutGeneric.flatMap(({instances: [first], nearest}) => {
		const hint = nearest ? `; --keep-nearest keeps only ${placeOf(root, nearest)}` : '';
		return first ? `${first.list} has no generic row, so it keeps every row${hint}` : [];
	});
	yield* firstFew(unique(unreduced), shownOfEach, 'more such list');

	const nearestOnly = reducedToNearest.flatMap(({instances}) => instances.slice(0, 1));
	if (nearestOnly.length > 0) {
		const lists = listsOf(nearestOnly);
		yield `Only the row nearest to a generic one stays, which may not fit every problem: ${lists}`;
	}
	if (unclear.length > 0) {
		const count = plural(unclear.length, 'instance');
		yield `Kept ${count} whose types name no precision: ${listsOf(unclear)}`;
	}
	if (fixed.length > 0) {
		yield `Kept ${plural(fixed.length, 'instance')} that cannot be turned off: ${listsOf(fixed)}`;
	}
}

const listsOf = (instances: Instance[]): string =>
	firstFew(unique(instances.map(({list}) => list)), 2, 'more list').join(', ');

function* memoryNotices({jobs, pools, safeJobs}: Forecast, limits: Limits): Generator<string> {
	const {memory} = limits;
	const [heavy, light] = safeJobs < limits.jobs ? pools : [];
	const budget = formatBytes(memory);
	if (heavy && light) {
		const targets = firstFew(heavy.targets, 2, 'more target').join(', ');
		const few = `${plural(heavy.depth, 'compile')} at a time for ${targets}`;
		yield `To fit in ${budget}, ${few}, and ${light.depth} for the rest`;
	} else if (heavy) {
		yield `Only ${plural(heavy.depth, 'job')} at a time fit in ${budget}`;
	}

	const heaviest = largest(jobs, job => job.bytes);
	if (heaviest > memory) {
		yield `One compile alone needs about ${formatBytes(heaviest)}, more than the budget`;
	}
}
