import path from 'node:path';
import {digest} from '../../support/files.ts';

import {applyEdits, type Edit, identifiersIn, type Span, tidy} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import {parseInclude, type SourceTree} from '../source-tree.ts';
import {type Alias, parseAlias} from './aliases.ts';
import type {Call} from './calls.ts';
import {isJoin, isListType} from './type-names.ts';

/**
 * Equal for sources that differ only in what is `removed`: their lists and their definitions.
 * Learned costs are stored under this key, so a change in how it is made loses them.
 */
export function prologueKey(
	file: CppFile,
	removed: Span[],
	tree: SourceTree,
	salt: string,
): string {
	const edits = [...removed.map(span => removal(file, span)), ...includesFromRoot(file, tree)];
	return digest(withoutEmptyGuards(tidy(applyEdits(file.code, edits))) + salt);
}

/** One name may mean different headers beside different sources. */
const includesFromRoot = (file: CppFile, tree: SourceTree): Edit[] =>
	file.directives.flatMap(({keyword, rest, start, end}) => {
		const include = keyword === 'include' ? parseInclude(rest) : undefined;
		const header = include && tree.resolveBeside(file.path, include);
		return header ? [{start, end, text: `#include "${path.relative(tree.root, header)}"`}] : [];
	});

/** Conditionals stay, since one may open inside the span and close outside it. */
const removal = (file: CppFile, span: Span): Edit => ({
	start: span.start,
	end: span.end,
	text: file
		.directivesIn(span)
		.filter(({keyword}) => keyword !== 'pragma')
		.map(directive => `\n${file.text(directive)}\n`)
		.join(''),
});

const emptyGuard = /(?<!\\)\n[ \t]*#\s*if.*(?:\n[ \t]*#\s*el.*)*\n[ \t]*#\s*endif.*/g;

/** So that siblings whose lists differ only in their guards are equal. */
function withoutEmptyGuards(code: string): string {
	const shorter = code.replaceAll(emptyGuard, '');
	return shorter === code ? code : withoutEmptyGuards(shorter);
}

/** The names that a shard repeats from a call, apart from the list's own. */
export const callText = ({parameter, type}: Call): string =>
	isJoin(type) ? parameter : `${parameter} ${type.file.text(type.argumentSpan)}`;

const fewLists = 32;

type Uses = {
	listTypes: string[];
	/** The aliases that calls lead through. */
	called: ReadonlySet<Alias>;
	/** Parts of the file that shards lack. */
	gone: Span[];
	/** Code from elsewhere that shards have. */
	usedText: string;
	isUsedByHeader?(name: string): boolean;
};

/** The lists in a file that nothing but a registrar call names, so that shards can do without. */
export function findRemovableLists(file: CppFile, uses: Uses): Declaration[] {
	const lists = findLists(file, uses);
	if (lists.length === 0) return [];
	const ownNames = lists.map(({declaration, target}) => ({
		start: declaration.headStart,
		end: isJoin(target) ? declaration.end : target.argumentSpan.start,
	}));
	// A header may be named for its list.
	const includes = file.directives.filter(({keyword}) => keyword === 'include');
	const blanked = [...uses.gone, ...ownNames, ...includes].map(span => ({...span, text: ' '}));
	const rest = `${applyEdits(file.code, blanked)}\n${uses.usedText}`;
	// Searching for a few names is much quicker than cutting long rows into words.
	const isUnnamed = lists.length <= fewLists && !lists.some(({name}) => rest.includes(name));
	const named = identifiersIn(isUnnamed ? '' : rest);
	const kept = new Set<Alias>();
	for (const list of lists.toReversed()) {
		if (!named.has(list.name) && !uses.isUsedByHeader?.(list.name)) continue;
		kept.add(list);
		for (const name of identifiersIn(file.text(list.target.span))) named.add(name);
	}
	return lists.filter(list => !kept.has(list)).map(({declaration}) => declaration);
}

function findLists(file: CppFile, {listTypes, called}: Uses): Alias[] {
	const lists: Alias[] = [];
	const names = new Set<string>();
	const joinsLists = (alias: Alias): boolean =>
		isJoin(alias.target) &&
		(called.has(alias) ||
			[...identifiersIn(file.text(alias.target.span))].some(name => names.has(name)));
	for (const declaration of file.declarations) {
		const alias = declaration.kind === 'shared' ? parseAlias(file, declaration) : undefined;
		if (!alias) continue;
		if (isListType(alias.target, listTypes) || names.has(alias.target.name) || joinsLists(alias)) {
			lists.push(alias);
			names.add(alias.name);
		}
	}
	return lists;
}
