import {countUpTo} from '../../support/collections.ts';
import {anchorIncludes, lineDirective} from '../relocate.ts';
import {applyEdits, compact, type Edit, type Span, softBreak, tidy} from '../scanner/code.ts';
import {type CppFile, type Directive, isConditional} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import type {Surroundings} from './aliases.ts';
import type {Remains} from './definitions.ts';
import {hasDebugLines, readsItsPlace} from './positions.ts';

/** A run of a shard's text. Siblings have the same common pieces, and their own in between. */
export type Piece = {text: string; isOwn: boolean; conditional?: string};

export const own = (text: string): Piece => ({text, isOwn: true});
const common = (text: string): Piece => ({text, isOwn: false});

/** A file, and the name under which the plain build reads it. */
export type Original = {file: CppFile; spelledPath: string; around: Surroundings};

export type Changes = {
	removed: ReadonlySet<Declaration>;
	remains: ReadonlyMap<Declaration, Remains>;
	/** What goes before a declaration. */
	before(declaration: Declaration): Piece[];
	/** What goes among the directives of a removed declaration, in the order of `start`. */
	inside(declaration: Declaration): Array<{start: number; text: string}>;
	/** Whether what remains of a declaration differs between siblings. */
	isOwn(declaration: Declaration): boolean;
	/** The text that takes the place of a directive, where it does not stay. */
	replace(directive: Directive): string | undefined;
};

/** A file in its own order, without comments, and with the changes that make it a shard's. */
export function outline(original: Original, changes: Changes): Piece[] {
	const {file, spelledPath, around} = original;
	const includes = anchorIncludes(file, around.headers.tree, spelledPath);
	const copy = {...original, changes, includes, includeEnds: includes.map(({end}) => end)};
	const pieces = file.declarations.flatMap((declaration, index) => [
		...between(copy, {start: file.declarations[index - 1]?.end ?? 0, end: declaration.start}),
		...changes.before(declaration),
		...declarationPieces(copy, declaration),
	]);
	const tail = {start: file.declarations.at(-1)?.end ?? 0, end: file.code.length};
	return settleGuards([...pieces, ...between(copy, tail)]);
}

type Copy = Original & {changes: Changes; includes: Edit[]; includeEnds: number[]};

function textOf({file, includes, includeEnds}: Copy, {start, end}: Span): string {
	const edits = includes
		.slice(countUpTo(includeEnds, start), countUpTo(includeEnds, end))
		.map(edit => ({...edit, start: edit.start - start, end: edit.end - start}));
	return applyEdits(file.text({start, end}), edits);
}

function between(copy: Copy, span: Span): Piece[] {
	const {file} = copy;
	const directives = file.directivesIn(span);
	const pieces = directives.flatMap((directive, index) => [
		...scopeMarks(file.code.slice(directives[index - 1]?.end ?? span.start, directive.start)),
		directivePiece(copy, directive),
	]);
	return [
		...pieces,
		...scopeMarks(file.code.slice(directives.at(-1)?.end ?? span.start, span.end)),
	];
}

function directivePiece(copy: Copy, directive: Directive): Piece {
	const piece = common(copy.changes.replace(directive) ?? tidy(textOf(copy, directive)));
	return isConditional(directive) ? {...piece, conditional: directive.keyword} : piece;
}

function declarationPieces(copy: Copy, declaration: Declaration): Piece[] {
	const {changes, around} = copy;
	const remains = changes.remains.get(declaration);
	if (remains?.isWhole || !changes.removed.has(declaration)) {
		const text = textOf(copy, declaration);
		const needsLines = readsItsPlace(text, around) || hasDebugLines(text, around);
		return [common(needsLines ? onItsLines(copy, declaration, text) : tidy(text))];
	}
	const declared = remains ? [{text: remains.text, isOwn: changes.isOwn(declaration)}] : [];
	return [...declared, ...innerPieces(copy, declaration)];
}

/** The directives of a removed declaration, with what replaces its calls at their places. */
function innerPieces(copy: Copy, declaration: Declaration): Piece[] {
	const directives = copy.file
		.directivesIn(declaration)
		.filter(outlastsItsPlace)
		.map(directive => {
			const piece = directivePiece(copy, directive);
			return {start: directive.start, piece: {...piece, isOwn: directive.keyword === 'pragma'}};
		});
	const added = copy.changes
		.inside(declaration)
		.map(({start, text}) => ({start, piece: own(text)}));
	return [...directives, ...added].sort((a, b) => a.start - b.start).map(({piece}) => piece);
}

/** What opens or closes namespaces, cut so that it does not matter what stood in between. */
const scopeMarks = (code: string): Piece[] =>
	code
		.split(/(?<=[{};])/)
		.map(text => compact(text))
		.filter(text => text !== '')
		.map(common);

/** In a function, other pragmas belong to the next statement, and an `#include` holds some. */
const outlastsItsPlace = ({keyword, rest}: Directive): boolean =>
	keyword === 'pragma'
		? /^(?:(?:GCC|clang)\s+diagnostic|nv_diag|diag_|warning|push_macro|pop_macro)/.test(rest)
		: keyword !== 'include';

/** An `#if` block with nothing common in it is its source's own, and an empty one goes. */
function settleGuards(pieces: Piece[]): Piece[] {
	const settled: Piece[] = [];
	const openings: number[] = [];
	for (const piece of pieces) {
		if (piece.conditional?.startsWith('if')) openings.push(settled.length);
		settled.push(piece);
		const opening = piece.conditional === 'endif' ? openings.pop() : undefined;
		if (opening === undefined) continue;
		const content = settled.slice(opening).filter(({conditional}) => conditional === undefined);
		if (content.some(({isOwn}) => !isOwn)) continue;
		const block = settled.splice(opening);
		if (content.length > 0) settled.push(own(block.map(({text}) => text).join('\n')));
	}
	return settled;
}

/** The first outline, with the others' own pieces at the places that they had in theirs. */
export function interleave([first = [], ...others]: Piece[][]): Piece[] {
	const guests = new Map<number, Piece[]>();
	for (const pieces of others) {
		let passed = 0;
		for (const piece of pieces) {
			if (piece.isOwn) guests.getOrInsertComputed(passed, () => []).push(piece);
			else passed++;
		}
	}
	let passed = 0;
	const merged = first.flatMap(piece =>
		piece.isOwn ? [piece] : [...(guests.get(passed++) ?? []), piece],
	);
	return [...merged, ...(guests.get(passed) ?? [])];
}

/** Gives the shard its own name and numbers back. `numberLines` completes it. */
export const ownLines = '#line __BASE_FILE__';

export const numberLines = (text: string): string =>
	text
		.split('\n')
		.map((line, index) => (line === ownLines ? `#line ${index + 2} __BASE_FILE__` : line))
		.join('\n');

const maximumColumn = 200;

/** Code at the line and column that it had. An edit that moves it does change such a shard. */
export function onItsLines({file, spelledPath}: Original, span: Span, text: string): string {
	const firstLine = file.lineAt(span.start);
	const column = Math.min(span.start - file.startOfLine(firstLine), maximumColumn);
	const lines = text.split('\n').map(line => {
		// A comment's line break must not end a directive.
		const lineBreak = /^\s*#|\\$/.test(line) ? '\\\n' : '\n';
		const parts = line.split(softBreak).map(part => part.trimEnd());
		return parts.join(` ${lineBreak}`);
	});
	const start = lineDirective(firstLine, spelledPath);
	return `${start}\n${' '.repeat(column)}${lines.join('\n')}\n${ownLines}`;
}
