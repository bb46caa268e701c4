import type {Span} from './code.ts';

export type Bracketed = {items: Span[]; close: number};

/**
 * Splits `<a, b>`, `(a, b)` or `{a, b}`, opening at `open`, at its own commas. Undefined where the
 * brackets do not balance before `limit`. Angle brackets count only outside other brackets, where
 * they cannot be comparisons.
 */
export function splitBracketed(
	bare: string,
	open: number,
	limit = bare.length,
): Bracketed | undefined {
	const closer = closers[bare.charAt(open)];
	const items: Span[] = [];
	let angles = 0;
	let others = 0;
	let start = open + 1;
	for (let index = start; index < limit && angles >= 0 && others >= 0; index++) {
		const mark = bare[index];
		// Aligned rows are mostly spaces.
		if (mark === ' ') continue;
		if (mark === '(' || mark === '[' || mark === '{') {
			others++;
		} else if (others > 0) {
			if (mark === ')' || mark === ']' || mark === '}') others--;
		} else if (mark === '-' && bare[index + 1] === '>') {
			index++;
		} else if (mark === '<') {
			if (bare[index + 1] === '<' || bare[index + 1] === '=') index++;
			else angles++;
		} else if (angles === 0 && (mark === ',' || mark === closer)) {
			items.push({start, end: index});
			if (mark === closer) return {items, close: index};
			start = index + 1;
		} else if (mark === '>') {
			angles--;
		} else if (mark === ';' || mark === ')' || mark === ']' || mark === '}') {
			return undefined;
		}
	}
	return undefined;
}

const closers: Record<string, string> = {'<': '>', '(': ')', '{': '}', '[': ']'};

/** The bracket that closes the `(`, `[` or `{` at `open`, or the end of the text. */
export function findClose(bare: string, open: number): number {
	let depth = 0;
	for (let index = open; index < bare.length; index++) {
		const mark = bare[index];
		if (mark === '(' || mark === '[' || mark === '{') depth++;
		if (mark === ')' || mark === ']' || mark === '}') depth--;
		if (depth === 0) return index;
	}
	return bare.length;
}

/** The trimmed items of the brackets that open at `open`. None for `()` or unbalanced brackets. */
export const itemsAt = (text: string, open: number): string[] =>
	(splitBracketed(text, open)?.items ?? [])
		.map(({start, end}) => text.slice(start, end).trim())
		.filter(item => item !== '');

export function trimSpan(bare: string, {start, end}: Span): Span {
	const text = bare.slice(start, end);
	const first = end - text.trimStart().length;
	return {start: first, end: Math.max(first, start + text.trimEnd().length)};
}
