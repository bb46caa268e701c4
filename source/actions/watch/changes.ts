import {placeOf} from '../../lists/describe.ts';
import type {Instance} from '../../model/instance.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {firstFew} from '../../support/text.ts';
import type {Project} from '../../workspace/load.ts';

const linesShown = 8;

const rowsOf = ({sources}: Project): Map<string, Instance> =>
	new Map(
		sources.flatMap(source =>
			source.instances
				.filter(({isActive}) => isActive)
				.map(instance => [`${instance.file} ${instance.group}`, instance] as const),
		),
	);

/** An edit in the user's terms. `files` are those that were saved. */
export function describeChanges(before: Project, after: Project, files: string[]): string[] {
	const [was, now] = [rowsOf(before), rowsOf(after)];
	const only = (rows: typeof was, other: typeof was): Instance[] =>
		[...rows].filter(([key]) => !other.has(key)).map(([, row]) => row);
	const [gone, come] = [only(was, now), only(now, was)];
	const removed = groupBy(gone, ({file, list}) => `${file} ${list}`);
	const line = (verb: string, row: Instance): string =>
		`${verb} ${placeOf(after.root, row)}: ${row.text}`;
	// A row that goes as another comes to the same list has been changed.
	const added = come.map(row =>
		line(removed.get(`${row.file} ${row.list}`)?.shift() ? 'changed' : 'added  ', row),
	);
	const rows = [...added, ...[...removed.values()].flat().map(row => line('removed', row))];

	const withRows = new Set([...gone, ...come].map(({file}) => file));
	const listFiles = new Set([...now.values()].map(({file}) => file));
	const others = unique(files)
		.filter(file => !withRows.has(file))
		.map(file => `edited  ${displayPath(after.root, file)}${remarkOn(file, listFiles)}`);
	return firstFew([...rows, ...others], linesShown, 'more change');
}

function remarkOn(file: string, listFiles: Set<string>): string {
	if (listFiles.has(file)) return ', but none of its rows';
	return /\.(?:h|hh|hpp|cuh|inc)$/.test(file) ? ', a shared header' : '';
}
