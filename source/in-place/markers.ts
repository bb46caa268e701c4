import {blankComments} from '../lists/scanner/code.ts';
import {findMarkers} from '../lists/statements/markers.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, largest, range, sum} from '../support/collections.ts';
import {lineEndOf} from '../support/text.ts';
import type {Price, Split} from './choose.ts';
import {findMarkerPlaces} from './marker-places.ts';

/** Instances between which no marker can stand, and what they add to a compile. */
type Run = {instances: Instance[]; seconds: number};

const splitMarker = '// split';

/** The project's helper needs at least one marker. */
const pieceCounts = {fewest: 2, most: 64};

const bisections = 30;

/** For each count, the cuts that make the longest piece shortest. Statements keep their order. */
export function markerSplits(text: string, instances: Instance[], price: Price): Split[] {
	const runs = unbreakableRuns(text, instances).map(members => {
		const {seconds, setupSeconds} = price(members.filter(({isActive}) => isActive));
		return {instances: members, seconds: seconds - setupSeconds};
	});
	const counts = range(Math.min(runs.length, pieceCounts.most) + 1).slice(pieceCounts.fewest);
	return counts.map(count => evenestSplit(runs, count));
}

/** Puts the markers between the pieces of a split. No code and no comment is lost. */
export function moveMarkers(text: string, split: Split): string {
	const markers = findMarkers(text);
	if (!markers) return text;
	const lines = text.split(/(?<=\n)/);
	const codeLines = blankComments(text).split('\n');
	const places = findMarkerPlaces(text, markers);
	const unwanted = new Set(markers.splits);
	const wanted = new Set<number>();
	const hasCode = (line: number): boolean => Boolean(codeLines[line - 1]?.trim());
	const isBlank = (line: number): boolean => lines[line - 1]?.trim() === '';

	for (const {line: statement} of split.slice(1).flatMap(piece => piece.slice(0, 1))) {
		const gap = linesAbove(statement, line => line > markers.begin && !hasCode(line));
		// The project cuts above a marker's line, so one after the statement's own code serves too.
		const standing = [statement, ...gap].find(line => unwanted.has(line) && places.has(line));
		if (standing) unwanted.delete(standing);
		else {
			const comment = linesAbove(statement, line => gap.includes(line) && !isBlank(line));
			wanted.add(comment.findLast(line => places.has(line)) ?? statement);
		}
	}

	const rewritten = lines.map((line, index) => {
		const kept = unwanted.has(index + 1) ? withoutMarker(line) : line;
		if (!wanted.has(index + 1)) return kept;
		const indent = line.slice(0, line.search(/[^ \t]|$/));
		return indent + splitMarker + lineEndOf(text) + kept;
	});
	return rewritten.join('');
}

/** Upwards from the line above `start`, for as long as the test holds. */
function linesAbove(start: number, holds: (line: number) => boolean): number[] {
	const lines = [];
	for (let line = start - 1; holds(line); line--) lines.push(line);
	return lines;
}

/** What follows a marker is the user's comment. A second space keeps it from being a marker. */
function withoutMarker(line: string): string {
	if (line.trim() === splitMarker) return '';
	return line
		.replace(/[ \t]*\/\/ split[ \t]*(?=\r?\n|$)/, '')
		.replace(/\/\/ split[ \t]*(?:\/\/|:|-)[ \t]*/, '// ')
		.replaceAll(/\/\/ (?=split|begin|end)/g, '//  ');
}

function unbreakableRuns(text: string, instances: Instance[]): Instance[][] {
	const markers = findMarkers(text);
	if (!markers) return [];
	const places = findMarkerPlaces(text, markers);
	const runs: Instance[][] = [];
	// The instances of one macro share its line.
	for (const [line, members] of groupBy(instances, instance => instance.line)) {
		const current = runs.at(-1);
		if (current && !places.has(line)) current.push(...members);
		else runs.push(members);
	}
	return runs;
}

function evenestSplit(runs: Run[], count: number): Split {
	let tooShort = largest(runs, run => run.seconds);
	let longEnough = sum(runs, run => run.seconds) + 1;
	for (let step = 0; step < bisections; step++) {
		const limit = (tooShort + longEnough) / 2;
		if (fillPieces(runs, limit, count).length > count) tooShort = limit;
		else longEnough = limit;
	}
	return fillPieces(runs, longEnough, count);
}

/** Fills each piece up to a limit, but leaves a run for each of `count` pieces. */
function fillPieces(runs: Run[], limit: number, count: number): Split {
	const pieces: Split = [];
	let load = 0;
	for (const [index, {instances, seconds}] of runs.entries()) {
		const current = pieces.at(-1);
		const canSpare = runs.length - index > count - pieces.length;
		if (current && canSpare && load + seconds <= limit) {
			current.push(...instances);
			load += seconds;
		} else {
			pieces.push([...instances]);
			load = seconds;
		}
	}
	return pieces;
}
