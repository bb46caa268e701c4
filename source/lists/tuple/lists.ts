import {cached} from '../../support/collections.ts';
import {digest} from '../../support/files.ts';
import {assertGuardsMovable} from '../macros.ts';
import {splitBracketed, trimSpan} from '../scanner/brackets.ts';
import {compact, type Span} from '../scanner/code.ts';
import type {Guards} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, isInUnnamedNamespace, namespaceOf} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';

/** `a::b::Name<arguments>`, with the parts that a rewrite needs. */
export type TypeName = {
	file: CppFile;
	span: Span;
	qualifier: string;
	name: string;
	/** With their angle brackets; empty where there are none. */
	argumentSpan: Span;
	argumentItems: Span[];
};

export type Alias = {
	declaration: Declaration;
	name: string;
	templateHead: string;
	target: TypeName;
};

export type Row = {key: string; text: string; kernel: string; line: number; guards: Guards};

/** A named list: the aliases that lead from its name to the tuple, then the tuple. */
export type List = {aliases: Alias[]; tuple: TypeName; rows: Row[]};

export function parseTypeName(file: CppFile, untrimmed: Span): TypeName | undefined {
	const span = trimSpan(file.bare, untrimmed);
	const head = /((?:::\s*)?(?:\w+\s*::\s*)*)(\w+)\s*/y;
	head.lastIndex = span.start;
	const match = head.exec(file.bare);
	if (!match) return undefined;
	const start = Math.min(head.lastIndex, span.end);
	const bracketed =
		start < span.end && file.bare[start] === '<' ? splitBracketed(file.bare, start) : undefined;
	if ((bracketed ? bracketed.close + 1 : start) !== span.end) return undefined;
	const qualifier = match[1]!.replaceAll(/\s/g, '');
	return {
		file,
		span,
		qualifier,
		name: match[2]!,
		argumentSpan: {start, end: span.end},
		argumentItems: bracketed?.items ?? [],
	};
}

export const argumentText = (type: TypeName): string => compact(type.file.text(type.argumentSpan));

export const isListType = ({qualifier, name}: TypeName, listTypes: string[]): boolean =>
	listTypes.includes(qualifier.replace(/^::/, '') + name);

const aliasesByDeclaration = new WeakMap<Declaration, Alias | undefined>();

export function parseAlias(file: CppFile, declaration: Declaration): Alias | undefined {
	return cached(aliasesByDeclaration, declaration, () => {
		const {start, headStart, end, name} = declaration;
		const text = file.bare.slice(headStart, end - 1);
		const using = /^\s*using\s+\w+\s*=/.exec(text);
		const span = using
			? {start: headStart + using[0].length, end: end - 1}
			: text.startsWith('typedef') && {
					start: headStart + 'typedef'.length,
					end: headStart + text.lastIndexOf(name ?? ''),
				};
		const target = span && parseTypeName(file, span);
		if (!target || !name) return undefined;
		return {declaration, name, templateHead: compact(file.code.slice(start, headStart)), target};
	});
}

const maximumAliasDepth = 32;

/** Follows a type name, as seen from `scopes` in the source, to the tuple that it stands for. */
export function resolveList(
	source: string,
	type: TypeName,
	scopes: readonly string[],
	context: ReadContext,
): List {
	const aliases: Alias[] = [];
	let current = type;
	while (!isListType(current, context.listTypes)) {
		if (aliases.length === maximumAliasDepth) {
			throw type.file.notUnderstood(
				type.span.start,
				`aliases nest deeper than the limit of ${maximumAliasDepth}`,
			);
		}
		const alias = findAlias(source, current, aliases.at(-1)?.declaration.scopes ?? scopes, context);
		aliases.push(alias);
		current = alias.target;
	}
	return {
		aliases,
		tuple: current,
		rows: cached(rowsByTuple, current, () => readRows(current, aliases.at(-1))),
	};
}

function findAlias(
	source: string,
	type: TypeName,
	scopes: readonly string[],
	{tree, flags}: ReadContext,
): Alias {
	const qualifier = type.qualifier.match(/\w+/g) ?? [];
	const from = type.qualifier.startsWith('::') ? [] : namespaceOf(scopes);
	// How many namespaces lookup climbs to reach a declaration; one reached only by a using-directive comes last.
	const distance = (declaration: Declaration): number => {
		const home = namespaceOf(declaration.scopes).join('::');
		for (let depth = from.length; depth >= 0; depth--) {
			if ([...from.slice(0, depth), ...qualifier].join('::') === home) return from.length - depth;
		}
		return from.length + 1;
	};

	const candidates: Array<{file: CppFile; declaration: Declaration; distance: number}> = [];
	for (const path of tree.closure(source, flags?.includeDirectories)) {
		if (!tree.text(path).includes(type.name)) continue;
		const file = tree.scan(path);
		for (const declaration of file.declarations) {
			if (declaration.name === type.name)
				candidates.push({file, declaration, distance: distance(declaration)});
		}
		if (candidates.some(candidate => candidate.distance === 0)) break;
	}
	const [nearest, next] = candidates.sort((a, b) => a.distance - b.distance);
	if (!nearest) {
		throw type.file.notUnderstood(
			type.span.start,
			`${type.qualifier}${type.name} is not a list that this file or its headers define`,
		);
	}
	const {file, declaration} = nearest;
	if (next?.distance === nearest.distance) {
		throw next.file.notUnderstood(next.declaration.start, `${type.name} is defined more than once`);
	}
	const alias = parseAlias(file, declaration);
	if (!alias) {
		throw file.notUnderstood(
			declaration.start,
			`${type.name} is not a plain list of types; check its brackets and commas`,
		);
	}
	if (
		file.directivesIn({start: declaration.start, end: alias.target.argumentSpan.start}).length > 0
	) {
		throw file.notUnderstood(declaration.start, `a directive divides the head of ${type.name}`);
	}
	const unnamed = file.declarations.find(isInUnnamedNamespace);
	if (unnamed)
		throw file.notUnderstood(
			unnamed.start,
			'types in an unnamed namespace cannot be shared between files',
		);
	return alias;
}

const rowsByTuple = new WeakMap<TypeName, Row[]>();

function readRows(tuple: TypeName, alias: Alias | undefined): Row[] {
	const {file} = tuple;
	const outerGuards = file.guardsAt(tuple.span.start);
	assertGuardsMovable(outerGuards, file, tuple.span.start);
	const stray = file.directivesIn(tuple.span).find(({keyword, guards}) => {
		const isConditional = /^(?:if|el|endif)/.test(keyword);
		return !isConditional || outerGuards.some((branch, depth) => guards[depth] !== branch);
	});
	if (stray) throw file.notUnderstood(stray.start, `#${stray.keyword} inside a list`);

	const listKey = alias
		? `${alias.declaration.scopes.join()} ${alias.templateHead} ${alias.name}`
		: '';
	return tuple.argumentItems.flatMap(item =>
		splitAtDirectives(file, item).flatMap(span => {
			const guards = file.guardsAt(span.start).slice(outerGuards.length);
			if (guards.some(branch => branch.at(-1) === '#if 0')) return [];
			assertGuardsMovable(guards, file, span.start);
			const text = compact(file.text(span));
			const name = /^(?:\w*::)*(\w+)/.exec(text)?.[1] ?? text;
			if (text.endsWith('...') || /^(?!decltype)\w+ ?\(/.test(text)) {
				throw file.notUnderstood(span.start, 'a macro or a pack may stand for any number of rows');
			}
			if (
				!/^(?:decltype\(|(?:typename|const|unsigned|long) )/.test(text) &&
				!isOneType(file, span)
			) {
				throw file.notUnderstood(
					span.start,
					'this row is not one type; check its brackets and the comma after it',
				);
			}
			const key = digest(`${listKey} ${guards.flat().join()} ${text}`);
			return [{key, text, kernel: name, line: file.lineAt(span.start), guards}];
		}),
	);
}

/** A comma may sit on either side of an `#if`, so a directive ends a row too. */
function splitAtDirectives(file: CppFile, item: Span): Span[] {
	const cuts = file.directivesIn(item);
	const starts = [item.start, ...cuts.map(({end}) => end)];
	return starts
		.map((start, index) => trimSpan(file.bare, {start, end: cuts[index]?.start ?? item.end}))
		.filter(({start, end}) => end > start);
}

function isOneType(file: CppFile, span: Span): boolean {
	const text = file.bare.slice(span.start, span.end);
	const open = text.indexOf('<');
	if (!/^(?:::\s*)?\w+(?:\s*::\s*\w+)*\s*$/.test(open < 0 ? text : text.slice(0, open)))
		return false;
	if (open < 0) return true;
	const close = splitBracketed(text, open)?.close;
	return close !== undefined && /^\s*(?:::|$)/.test(text.slice(close + 1));
}
