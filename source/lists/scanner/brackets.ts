import type {Span} from './code.ts';

export type Bracketed = {items: Span[]; close: number};

/**
 * Splits `<a, b>` or `(a, b)`, opening at `open`, at its own commas. Undefined where the brackets do not balance.
 * Angle brackets count only outside other brackets, where they cannot be comparisons.
 */
export function splitBracketed(bare: string, open: number): Bracketed | undefined {
	const isAngle = bare[open] === '<';
	const items: Span[] = [];
	const marks = /<<|<=|->|[<>()[\]{},;]/g;
	marks.lastIndex = open + 1;
	let [angles, others, start] = [0, 0, open + 1];
	for (let match = marks.exec(bare); match; match = marks.exec(bare)) {
		const mark = match[0];
		const isOutermost = angles === 0 && others === 0;
		if (mark === ',') {
			if (!isOutermost) continue;
			items.push({start, end: match.index});
			start = match.index + 1;
		} else if (isOutermost && mark === (isAngle ? '>' : ')')) {
			items.push({start, end: match.index});
			return {items, close: match.index};
		} else if (mark === '<' || mark === '>') {
			if (others === 0) angles += mark === '<' ? 1 : -1;
		} else if ('([{'.includes(mark)) others++;
		else if (')]}'.includes(mark)) others--;
		if (others < 0 || angles < 0 || (mark === ';' && others === 0)) return undefined;
	}
	return undefined;
}

export function trimSpan(bare: string, {start, end}: Span): Span {
	const text = bare.slice(start, end);
	const first = end - text.trimStart().length;
	return {start: first, end: Math.max(first, start + text.trimEnd().length)};
}
