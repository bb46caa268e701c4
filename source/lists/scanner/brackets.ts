import type {Span} from './code.ts';

export type Bracketed = {items: Span[]; close: number};

/**
 * Splits `<a, b>` or `(a, b)`, opening at `open`, at its own commas. Undefined where the brackets do not balance.
 * Angle brackets count only outside other brackets, where they cannot be comparisons.
 */
export function splitBracketed(bare: string, open: number): Bracketed | undefined {
	const isAngle = bare[open] === '<';
	const items: Span[] = [];
	let [angles, others, start] = [0, 0, open + 1];
	for (let index = start; index < bare.length; index++) {
		const mark = bare[index];
		switch (mark) {
			case ',':
				if (angles > 0 || others > 0) break;
				items.push({start, end: index});
				start = index + 1;
				break;
			case '<':
				if (bare[index + 1] === '<' || bare[index + 1] === '=') index++;
				else if (others === 0) angles++;
				break;
			case '(':
			case '[':
			case '{':
				others++;
				break;
			case '>':
			case ')':
			case ']':
			case '}':
				if (mark === '>' && (others > 0 || bare[index - 1] === '-')) break;
				if (angles === 0 && others === 0 && mark === (isAngle ? '>' : ')'))
					return {items: [...items, {start, end: index}], close: index};
				if ((mark === '>' ? --angles : --others) < 0) return undefined;
				break;
			case ';':
				if (others === 0) return undefined;
		}
	}
	return undefined;
}

export function trimSpan(bare: string, {start, end}: Span): Span {
	const text = bare.slice(start, end);
	const first = end - text.trimStart().length;
	return {start: first, end: Math.max(first, start + text.trimEnd().length)};
}
