const word = String.raw`[A-Za-z_$\u0080-\uFFFF][\w$\u0080-\uFFFF]*`;
const wordStart = /^[A-Za-z_$\u0080-\uFFFF]/;

export const tokenPattern = new RegExp(String.raw`${word}|\d[\w.']*|::|->|" *"|\S`, 'g');

/** The tokens of code whose comments, directives and literals are blanked. */
export const tokenize = (bare: string): string[] => bare.match(tokenPattern) ?? [];

export const isWord = (token = ''): boolean => wordStart.test(token);

/** Whether a name follows `::`, `.` or `->`, and so is not looked up in the scopes around it. */
export function isQualified(tokens: string[], index: number): boolean {
	const before = tokens[index - 1] === 'template' ? index - 2 : index - 1;
	if (tokens[before] === '.') return tokens[before - 1] !== '.';
	return tokens[before] === '::' || tokens[before] === '->';
}

/** The index of the bracket that closes the one at `open`, or the length where none does. */
export function closingOf(tokens: string[], open: number): number {
	let depth = 0;
	for (let index = open; index < tokens.length; index++) {
		const token = tokens[index];
		if (token === '(' || token === '{' || token === '[') depth++;
		else if ((token === ')' || token === '}' || token === ']') && --depth === 0) return index;
	}
	return tokens.length;
}

const opensAngle = (tokens: string[], index: number): boolean =>
	tokens[index] === '<' &&
	isWord(tokens[index - 1]) &&
	tokens[index - 1] !== 'operator' &&
	tokens[index + 1] !== '<' &&
	tokens[index + 1] !== '=';

const attributeWords = new Set(
	'__attribute__ __attribute __declspec __launch_bounds__ alignas __asm__ __asm asm'.split(' '),
);

/** A token outside all brackets, or an opening bracket that stands for all up to its `end`. */
export type Piece = {text: string; at: number; end: number};

/** What lies outside all brackets, without attributes. Undefined where a `<` is never closed. */
export function outline(tokens: string[]): Piece[] | undefined {
	const pieces: Piece[] = [];
	let angles = 0;
	for (let at = 0; at < tokens.length; at++) {
		const text = tokens[at] ?? '';
		const isAttribute =
			(attributeWords.has(text) && tokens[at + 1] === '(') ||
			(text === '[' && tokens[at + 1] === '[');
		const isGroup = text === '(' || text === '{' || text === '[';
		const end = isAttribute || isGroup ? closingOf(tokens, at) : at;
		const last = pieces.at(-1);
		if (angles > 0 && last) last.end = end;
		else if (!isAttribute && text !== '__extension__') pieces.push({text, at, end});

		if (opensAngle(tokens, at)) angles++;
		else if (text === '>' && angles > 0) angles--;
		at = end;
	}
	return angles === 0 ? pieces : undefined;
}
