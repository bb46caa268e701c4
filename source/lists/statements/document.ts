import path from 'node:path';
import {Headers} from '../headers.ts';
import {anchorIncludes, spellBeside, spellingOf} from '../relocate.ts';
import {applyEdits, type Edit, NotUnderstood, type Span} from '../scanner/code.ts';
import type {CppFile, Directive} from '../scanner/cpp-file.ts';
import {MissingInclude} from '../skipped.ts';
import {parseInclude} from '../source-tree.ts';
import type {ReadContext} from '../types.ts';
import {type Cut, cutFile} from './cuts.ts';
import {holdsInstantiations} from './hints.ts';

/** A piece of a source, or of a list that it includes. Together they are all of its text. */
export type Fragment = Span & {
	kind: Cut['kind'] | 'comment';
	scopes: readonly string[];
	file: CppFile;
	/** What `__FILE__` gives. */
	spelledPath: string;
	/** Space and comments: those before it, and those after it on its last line. */
	lead: string;
	trail: string;
	/** As written, except that includes name their file in a way that holds in any directory. */
	text: string;
	/** The fragment itself if it is one, or else those inside it. */
	directives: Directive[];
};

export type Document = {file: CppFile; fragments: Fragment[]};

const maximumIncludedLists = 256;

/** With `takesInLists`, an included list stands in the place of its `#include`. */
export function readDocument(
	source: string,
	context: ReadContext,
	takesInLists: boolean,
): Document {
	const fragments: Fragment[] = [];
	let lists = 0;

	const add = (file: CppFile, spelledPath: string, includers: string[]): void => {
		for (const fragment of fragmentsOf(file, spelledPath, context)) {
			const list = takesInLists && lists < maximumIncludedLists && listIn(fragment, context);
			if (!list || includers.includes(list.path)) {
				fragments.push(fragment);
				continue;
			}
			lists++;
			fragments.push({...fragment, kind: 'comment', text: '', directives: []});
			add(context.tree.scan(list.path), list.spelledPath, [...includers, list.path]);
		}
	};

	const file = context.tree.scan(source);
	add(file, spellingOf(source, context.commands), [source]);
	return {file, fragments};
}

function fragmentsOf(file: CppFile, spelledPath: string, {tree}: ReadContext): Fragment[] {
	const anchors = anchorIncludes(file, tree, spelledPath);
	const {length} = file.source;
	const lastComments = {kind: 'comment' as const, start: length, end: length, scopes: []};
	let position = 0;
	return [...cutFile(file), lastComments].map(cut => {
		const lead = file.source.slice(position, cut.start);
		position = endOfTrail(file.code, cut.end);
		const directives = file.directivesIn(cut);
		const text = editedText(file, cut, directives.length > 0 ? anchors : []);
		const trail = file.source.slice(cut.end, position);
		return {...cut, file, spelledPath, lead, trail, text, directives};
	});
}

function endOfTrail(code: string, end: number): number {
	const restOfLine = /[^\S\n]*(?:\n|$)/y;
	restOfLine.lastIndex = end;
	return restOfLine.test(code) ? restOfLine.lastIndex : end;
}

function editedText(file: CppFile, {start, end}: Span, edits: Edit[]): string {
	const inside = edits
		.filter(edit => edit.start >= start && edit.end <= end)
		.map(edit => ({...edit, start: edit.start - start, end: edit.end - start}));
	return applyEdits(file.source.slice(start, end), inside);
}

const headerExtension = /^(?:|\.(?:h|hh|hpp|hxx|h\+\+|cuh|inl|ipp|tcc|tpp|txx))$/i;
const dependsOnBeingIncluded = /#\s*(?:pragma\s+(?:once|\w+\s+system_header)|include_next)\b/;

/** The file that a fragment includes, where it is no header or holds instantiations itself. */
function listIn(
	{kind, directives: [directive], file, spelledPath}: Fragment,
	context: ReadContext,
): {path: string; spelledPath: string} | undefined {
	if (kind !== 'directive' || directive?.keyword !== 'include') return undefined;
	const include = parseInclude(directive.rest);
	if (!include) return undefined;
	const {tree, flags} = context;
	const isHeader = headerExtension.test(path.extname(include.name));
	// Without a command there is no search path, and a header is found only by a slow guess.
	if (isHeader && !flags) return undefined;
	const found = tree.resolve(file.path, include, new Headers(file.path, context).directories);
	if (found === undefined) {
		const isList = flags && include.name.endsWith('.inst') && directive.guards.length === 0;
		if (isList) throw new MissingInclude(file.path, file.lineAt(directive.end), include.name);
		return undefined;
	}
	if (isHeader && !holdsInstantiations(found, tree)) return undefined;
	if (dependsOnBeingIncluded.test(tree.text(found))) return undefined;
	const isBeside = tree.resolveBeside(file.path, include) !== undefined;
	return {path: found, spelledPath: isBeside ? spellBeside(spelledPath, include.name) : found};
}

export const isCode = ({kind}: Fragment): boolean => kind !== 'directive' && kind !== 'comment';

export const hasInclude = ({directives}: Fragment): boolean =>
	directives.some(({keyword}) => keyword === 'include');

/** Without comments, literals and directives. */
export const bareOf = ({file, start, end}: Fragment): string => file.bare.slice(start, end);

export const lineOf = ({file, start}: Fragment): number => file.lineAt(start);

export function refuseAt(
	document: Document,
	index: number,
	reason: string,
	fix?: string,
): NotUnderstood {
	const {file, start} = document.fragments[index] ?? {file: document.file, start: 0};
	return new NotUnderstood(file.path, file.lineAt(start), reason, fix);
}
