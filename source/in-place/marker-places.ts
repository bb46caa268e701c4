import {blankComments, blankLiterals} from '../lists/scanner/code.ts';
import type {Markers} from '../lists/statements/markers.ts';
import {sum} from '../support/collections.ts';

/**
 * The lines between the markers above which the project could cut the file: after a whole
 * statement, and outside any comment, inner `#if` or namespace.
 */
export function findMarkerPlaces(text: string, {begin, end}: Markers): Set<number> {
	const codeLines = blankLiterals(blankComments(text)).split('\n');
	const insideComments = linesInsideComments(text);
	const places = new Set<number>();
	let depth = 0;
	let isAfterStatement = true;
	let continuesDirective = false;
	for (const [index, untrimmed] of codeLines.slice(begin, end - 1).entries()) {
		const line = begin + index + 1;
		const isOutermost = depth === 0 && isAfterStatement && !continuesDirective;
		if (isOutermost && !insideComments.has(line)) places.add(line);

		const code = untrimmed.trim();
		const isDirective: boolean = continuesDirective || code.startsWith('#');
		continuesDirective = isDirective && code.endsWith('\\');
		depth += isDirective ? conditionsOpened(code) : bracketsOpened(code);
		if (!isDirective && code !== '') isAfterStatement = /[;)}]$/.test(code);
	}
	return places;
}

function conditionsOpened(directive: string): number {
	if (/^#\s*if/.test(directive)) return 1;
	return /^#\s*endif/.test(directive) ? -1 : 0;
}

const bracketsOpened = (code: string): number =>
	sum(code.match(/[(){}]/g) ?? [], bracket => ('({'.includes(bracket) ? 1 : -1));

/** A line that continues a comment loses a mark at its start when the comments are blanked. */
function linesInsideComments(text: string): Set<number> {
	const marked = blankComments(text.replaceAll('\n', '\n@')).split('\n');
	const lines = new Set<number>();
	for (const [index, line] of marked.entries()) if (!line.startsWith('@')) lines.add(index + 1);
	return lines;
}
