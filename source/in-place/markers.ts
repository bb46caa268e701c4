import type {BuiltSource} from '../lists/sources.ts';
import {findMarkers} from '../lists/statements/markers.ts';
import {markedStatements} from '../lists/statements/reader.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, largest, range, sum} from '../support/collections.ts';
import {lineEndOf} from '../support/text.ts';
import type {Planning} from '../workspace/planning.ts';
import {pricer, type Split} from './choose.ts';

const mostPieces = 64;

/** Runs of statements between which a marker may stand: on a line of its own, outside any inner `#if` or namespace. */
function unbreakableRuns({project: {tree}}: Planning, source: BuiltSource): Instance[][] {
	const file = tree.scan(source.path);
	const markers = findMarkers(tree.text(source.path))!;
	const statements = markedStatements(file, markers);
	const guards =
		file.directives.findLast(({start}) => file.lineAt(start) < markers.begin)?.guards ?? [];
	let run = 0;
	const runs = statements.map(({start, scopes}, index) => {
		const previous = statements[index - 1];
		const isOutermost =
			file.guardsAt(start).length === guards.length && scopes === statements[0]!.scopes;
		return previous && isOutermost && file.lineAt(previous.end - 1) < file.lineAt(start)
			? ++run
			: run;
	});
	return [...groupBy(source.instances.entries(), ([index]) => runs[index]).values()].map(members =>
		members.map(([, instance]) => instance),
	);
}

/** For each count, the cuts that make the longest piece shortest. Statements keep their order. */
export function markerSplits(planning: Planning, source: BuiltSource): Split[] {
	const price = pricer(planning);
	const runs = unbreakableRuns(planning, source);
	const costs = runs.map(run => price(source, run)).map(job => job.seconds - job.setupSeconds);
	const fill = (limit: number, count: number): Split => {
		const pieces: Split = [];
		let load = Infinity;
		for (const [index, run] of runs.entries()) {
			load += costs[index]!;
			if (load > limit || runs.length - index <= count - pieces.length) {
				pieces.push([]);
				load = costs[index]!;
			}
			pieces.at(-1)!.push(...run);
		}
		return pieces;
	};
	// The project's helper needs at least one split.
	return range(Math.min(runs.length, mostPieces) + 1)
		.slice(2)
		.map(count => {
			let [low, high] = [largest(costs, cost => cost), sum(costs, cost => cost) + 1];
			for (const _ of range(30)) {
				if (fill((low + high) / 2, count).length > count) low = (low + high) / 2;
				else high = (low + high) / 2;
			}
			return fill(high, count);
		});
}

export function moveMarkers(text: string, split: Split): string {
	const lines = text.split(/(?<=\n)/);
	const old = new Set(findMarkers(text)!.splits.map(line => line - 1));
	const isComment = (index: number): boolean =>
		/^\s*\/\/(?! (?:begin|split))/.test(lines[index] ?? '');
	const wanted = new Set<number>();
	for (const [first] of split.slice(1)) {
		let index = first!.line - 1;
		// A comment stays with its statement, and a marker that already stands there stays too.
		while (isComment(index - 1)) index--;
		let above = index - 1;
		while (lines[above]?.trim() === '') above--;
		if (!old.delete(above)) wanted.add(index);
	}
	return lines
		.map((line, index) => {
			const kept = old.has(index)
				? line.replace(/^\s*\/\/ split.*\r?\n|[ \t]*\/\/ split.*/, '')
				: line;
			return wanted.has(index)
				? `${/^[ \t]*/.exec(line)![0]}// split${lineEndOf(text)}${kept}`
				: kept;
		})
		.join('');
}
