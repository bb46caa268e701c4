/** Thrown by a reader for a file that it does not fully understand. The file is then left whole. */
export class NotUnderstood extends Error {
	readonly file: string;
	readonly line: number;

	constructor(file: string, line: number, reason: string) {
		super(reason);
		this.file = file;
		this.line = line;
	}
}

const literal = String.raw`R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$(?![\s\S]))|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
const comment = String.raw`//[^\n\\]*(?:\\[\s\S][^\n\\]*)*|/\*[\s\S]*?(?:\*/|$(?![\s\S]))`;
const commentOrLiteral = new RegExp(`${literal}|${comment}`, 'g');
const literals = new RegExp(literal, 'g');
const spaceOrLiteral = new RegExp(String.raw`${literal}|\s{2,}|[\n\t\v]`, 'g');

/** A line break inside a block comment: it counts as a line but ends no directive. */
const softBreak = '\v';

export function stripComments(text: string): string {
	return text.replaceAll(/\r\n?/g, '\n').replace(commentOrLiteral, match => {
		if (match[0] !== '/') return match;
		return ` ${match.includes('\n') ? softBreak.repeat(match.split('\n').length - 1) : ''}`;
	});
}

/** For an edit in place: the text with every offset kept, and nothing left that `stripComments` would move. */
export const blankComments = (text: string): string =>
	text
		.replace(/^\xEF\xBB\xBF/, '   ')
		.replaceAll(/(\\?)\r\n/g, ' $1\n')
		.replace(commentOrLiteral, match =>
			match[0] === '/' ? match.replaceAll(/[^\n]/g, ' ') : match,
		);

/** Same length as the input, so that offsets hold in both. */
export const blankLiterals = (code: string): string =>
	code.replace(literals, match =>
		`"${' '.repeat(Math.max(0, match.length - 2))}"`.slice(0, match.length),
	);

/** Drops blank lines, indentation and alignment, so that a comment or a reformatted column changes no generated file. */
export function tidy(code: string): string {
	const tidied = code.replace(spaceOrLiteral, (match, _delimiter, offset: number) => {
		if (match.trim() !== '') return match;
		const lastBreak = match.lastIndexOf('\n');
		if (lastBreak < 0) return ' ';
		if (code[offset - 1] !== '\\') return '\n';
		// A continued line keeps its tokens apart, and a blank line ends it.
		return match.indexOf('\n') < lastBreak ? '\n\n' : match.length > 1 ? '\n ' : '\n';
	});
	return tidied.trim();
}

/** One line with one spelling, whatever the layout. */
export function compact(code: string): string {
	if (/["']/.test(code))
		return code.replace(spaceOrLiteral, match => (match.trim() === '' ? ' ' : match)).trim();
	return code
		.replaceAll(/\s{2,}|[^\S ]/g, ' ')
		.replaceAll(/ , ?|,(?! )/g, ', ')
		.replaceAll(/ (?:(?<=\w< |\( )|(?=\)))/g, '')
		.trim();
}

export const identifiersIn = (code: string): Set<string> => new Set(code.match(/\b[A-Za-z_]\w*/g));

export type Span = {start: number; end: number};
export type Edit = Span & {text: string};

/** Edits inside an earlier, wider edit are dropped with it. */
export function applyEdits(code: string, edits: Edit[]): string {
	let result = '';
	let position = 0;
	for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
		if (edit.start < position) continue;
		result += code.slice(position, edit.start) + edit.text;
		position = edit.end;
	}
	return result + code.slice(position);
}
