/** Thrown by a reader for a file that it does not fully understand, which is then left whole. */
export class NotUnderstood extends Error {
	readonly file: string;
	readonly line: number;
	/** The smallest change that would help. */
	readonly fix: string | undefined;

	constructor(file: string, line: number, reason: string, fix?: string) {
		super(reason);
		this.file = file;
		this.line = line;
		this.fix = fix;
	}
}

const endOfText = String.raw`$(?![\s\S])`;
const rawString = String.raw`R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|${endOfText})`;
const plainString = String.raw`"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?`;
const character = String.raw`'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
const literal = `${rawString}|${plainString}|${character}`;
const comment = String.raw`//[^\n\\]*(?:\\[\s\S][^\n\\]*)*|/\*[\s\S]*?(?:\*/|${endOfText})`;
const commentOrLiteral = new RegExp(`${literal}|${comment}`, 'g');
const literals = new RegExp(literal, 'g');
const spaceOrLiteral = new RegExp(String.raw`${literal}|\s{2,}|[\n\t\v]`, 'g');

/** A line break inside a block comment: it counts as a line but ends no directive. */
export const softBreak = '\v';

export const normalizeLineEnds = (text: string): string =>
	text.includes('\r') ? text.replaceAll(/\r\n?/g, '\n') : text;

/** Blanks each comment, so that offsets hold in the text once its line ends are normalized. */
export const stripComments = (text: string): string =>
	normalizeLineEnds(text).replace(commentOrLiteral, match =>
		match.startsWith('/') ? blankLines(match) : match,
	);

const blankLines = (text: string): string =>
	text.includes('\n') ? text.split('\n').map(blank).join(softBreak) : blank(text);

export const blank = (text: string): string => ' '.repeat(text.length);

/** For an edit in place: keeps the offsets of the text as it was saved, with CRLF or a BOM. */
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

/** Drops blank lines and alignment, so that a comment or a new layout changes no generated file. */
export function tidy(code: string): string {
	const tidied = code.replace(spaceOrLiteral, (match, _delimiter, offset: number) => {
		if (match.trim() !== '') return match;
		const lastBreak = match.lastIndexOf('\n');
		if (lastBreak < 0) return ' ';
		if (code[offset - 1] !== '\\') return '\n';
		// A continued line keeps its tokens apart, and a blank line ends it.
		if (match.indexOf('\n') < lastBreak) return '\n\n';
		return match.length > 1 ? '\n ' : '\n';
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

export const insertion = (offset: number, text: string): Edit => ({
	start: offset,
	end: offset,
	text,
});

export function applyEdits(code: string, edits: Edit[]): string {
	let result = '';
	let position = 0;
	for (const edit of orderEdits(edits)) {
		result += code.slice(position, edit.start) + edit.text;
		position = edit.end;
	}
	return result + code.slice(position);
}

/** Edits inside an earlier, wider edit are dropped with it. */
export function orderEdits(edits: Edit[]): Edit[] {
	const ordered: Edit[] = [];
	for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
		if (edit.start >= (ordered.at(-1)?.end ?? 0)) ordered.push(edit);
	}
	return ordered;
}
