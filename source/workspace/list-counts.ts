import {parsePrecision} from '../model/precision.ts';
import type {List} from '../plan/types.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import type {Project} from './load.ts';

type Counts = Record<string, number>;

/**
 * The counts that sources fix themselves, and then the user's, by the full names of their lists.
 */
export function resolveCounts(
	counts: Counts,
	lists: List[],
	{root, sources}: Pick<Project, 'root' | 'sources'>,
): Counts {
	const own = sources.flatMap(({shards, instances: [first]}) =>
		shards && first ? [[first.list, shards] as const] : [],
	);
	const chosen = Object.entries(counts).flatMap(([name, count]) =>
		resolveName(name, lists, root)
			.filter(resolved => resolved === name || !Object.hasOwn(counts, resolved))
			.map(resolved => [resolved, count] as const),
	);
	return Object.fromEntries([...own, ...chosen]);
}

/**
 * A list may be named without the file that tells it from its namesakes, and then means them all.
 */
function resolveName(name: string, lists: List[], root: string): string[] {
	const isFileOf = ({sources}: List): boolean =>
		sources.length === 1 && sources.some(source => displayPath(root, source.path) === name);
	const named = lists.filter(
		list => list.name === name || list.name.endsWith(`:${name}`) || isFileOf(list),
	);
	if (named.length > 0) return named.map(list => list.name);
	const precision = parsePrecision(name);
	return precision ? [precision] : [];
}

type Selection = {
	workload: {lists: List[]};
	project: Pick<Project, 'root' | 'tables' | 'declared'>;
};

/** For names that the user has just typed. Remembered ones may lie outside today's selection. */
export function assertListsExist(
	{workload: {lists}, project}: Selection,
	counts: Counts,
	changes: string[],
): void {
	assertTablesExist(project, changes);
	const unknown = Object.keys(counts).find(
		name => resolveName(name, lists, project.root).length === 0,
	);
	if (unknown === undefined) return;
	const similar = lists.map(list => list.name).filter(name => name.includes(unknown));
	throw new UserError(
		`There is no list ${unknown} in the selection.`,
		similar.length > 0
			? `Did you mean ${similar.slice(0, 3).join(' or ')}?`
			: 'shard-tui list --lists shows their names.',
	);
}

function assertTablesExist({tables, declared}: Selection['project'], changes: string[]): void {
	const names = [...tables, ...declared.tables]
		.filter(table => table.hasOwnCells)
		.map(({name}) => name);
	const stray = changes.map(parseCellChange).find(({list}) => !names.includes(list));
	if (!stray) return;
	throw new UserError(
		`--set ${stray.text}: ${stray.list} is not a declared list or a rocFFT table.`,
		names.length > 0
			? `Use one of: ${unique(names).join(', ')}.`
			: 'Use --arch and --precision for other lists.',
	);
}
