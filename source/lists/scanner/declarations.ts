import {splitBracketed} from './brackets.ts';
import {compact, type Span} from './code.ts';
import type {CppFile} from './cpp-file.ts';

/**
 * `shared` may be repeated in every shard; `once` (a function or variable definition) must exist in one file only;
 * `instantiation` is an explicit one; `macro` is a statement whose meaning is hidden.
 */
export type DeclarationKind = 'shared' | 'once' | 'instantiation' | 'macro';

export type Declaration = Span & {
	kind: DeclarationKind;
	name: string | undefined;
	/** The heads of the enclosing blocks, such as `namespace a::b`. */
	scopes: readonly string[];
	/** Where the declaration proper starts, after any `template <...>`. */
	headStart: number;
	/** Where a function's `{` is. */
	bodyStart: number | undefined;
};

const maximumNesting = 256;

/** The declarations at namespace scope, in order. */
export function scanDeclarations(file: CppFile): Declaration[] {
	const {bare} = file;
	const declarations: Declaration[] = [];
	const open: number[] = [];
	let scopes: readonly string[] = [];
	let start = 0;
	const finish = (end: number, bodyStart?: number): void => {
		const first = end - bare.slice(start, end).trimStart().length;
		if (end - first > 1) declarations.push(describe(file, {start: first, end}, scopes, bodyStart));
		start = end;
	};

	for (const {0: mark, index} of bare.matchAll(/[(){};]/g)) {
		if (mark === ';') {
			if (open.length === 0) finish(index + 1);
		} else if (mark === '{' && open.length === 0 && opensScope(bare.slice(start, index))) {
			scopes = [
				...scopes,
				compact(file.code.slice(index - bare.slice(start, index).trimStart().length, index)),
			];
			start = index + 1;
		} else if (mark === '{' || mark === '(') {
			open.push(index);
		} else if (mark === '}' && open.length === 0 && scopes.length > 0) {
			finish(index);
			scopes = scopes.slice(0, -1);
			start = index + 1;
		} else {
			const opener = open.pop();
			if (opener === undefined || (bare[opener] === '{') !== (mark === '}')) {
				throw file.notUnderstood(
					opener ?? index,
					`brackets do not balance; close the one that opens here`,
				);
			}
			if (mark === '}' && open.length === 0 && isFunctionHead(bare, start, opener))
				finish(index + 1, opener);
		}
		if (open.length + scopes.length > maximumNesting) {
			throw file.notUnderstood(index, `brackets nest deeper than the limit of ${maximumNesting}`);
		}
	}
	if (open.length > 0 || scopes.length > 0) {
		throw file.notUnderstood(open.at(-1) ?? bare.length - 1, 'a bracket is never closed; close it');
	}
	finish(bare.length);
	return declarations;
}

const opensScope = (head: string): boolean =>
	/^(?:(?:inline\s+)?namespace\b[^=]*|extern\s*" *")$/.test(head.trim());

function isFunctionHead(bare: string, start: number, brace: number): boolean {
	// The window keeps a declaration with many braces linear.
	const tail = bare.slice(Math.max(start, brace - 400), brace).trimEnd();
	if (!/\)(?:\s|const|noexcept|override)*(?:->[^;{}]*)?$/.test(tail)) return false;
	const head = bare.slice(afterTemplateHead(bare, start), brace).trimStart();
	return !/^(?:struct|class|union|enum|using|typedef)\b|^[^(]*(?<!operator\W{0,2})=/.test(head);
}

function afterTemplateHead(bare: string, start: number): number {
	const head = /\s*template\s*</y;
	head.lastIndex = start;
	return head.test(bare)
		? (splitBracketed(bare, head.lastIndex - 1)?.close ?? start - 1) + 1
		: start;
}

const attributes =
	/\[\[.*?\]\]|\b__(?:attribute__|declspec|launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/gs;

function describe(
	file: CppFile,
	span: Span,
	scopes: readonly string[],
	bodyStart: number | undefined,
): Declaration {
	const headStart = afterTemplateHead(file.bare, span.start);
	const isTemplate =
		headStart > span.start && !/<\s*>$/.test(file.bare.slice(span.start, headStart));
	const head = file.bare
		.slice(headStart, bodyStart ?? span.end)
		.replace(attributes, ' ')
		.trim();
	const kind = isTemplate ? 'shared' : kindOf(head, bodyStart !== undefined);
	return {start: span.start, end: span.end, kind, name: nameOf(head), scopes, headStart, bodyStart};
}

function kindOf(head: string, hasBody: boolean): DeclarationKind {
	if (/^(?:using|typedef|namespace|static_assert|extern\s+template)\b/.test(head)) return 'shared';
	if (/^template\b/.test(head)) return 'instantiation';
	if (hasBody)
		return /^[^(]*\b(?:inline|constexpr|consteval|__forceinline__)\b/.test(head)
			? 'shared'
			: 'once';
	if (/^(?:struct|class|union|enum)\b/.test(head))
		return /\}\s*;$|^[\w\s:]*;$/.test(head) ? 'shared' : 'once';
	if (/^\w+\s*(?:\(|;|$)|^[A-Z_][A-Z\d_]+\s+(?:namespace|using|template)\b/.test(head))
		return 'macro';
	const specifiers = /^[^=({]*/.exec(head)![0];
	if (/\bextern\b/.test(specifiers)) return /[={]/.test(head) ? 'once' : 'shared';
	if (/\b(?:constexpr|inline)\b|\bvoid\s+\w/.test(specifiers)) return 'shared';
	// A constant with a call in its initialiser could have a side effect.
	return /\bconst\s[^*]*$/.test(specifiers) && /^[^({]*=[^({]*$/.test(head) ? 'shared' : 'once';
}

function nameOf(head: string): string | undefined {
	if (/^(?:using\s+namespace|static_assert)\b/.test(head)) return undefined;
	const introduced = /^(?:struct|class|union|enum(?:\s+class|\s+struct)?)\s+(\w+)/.exec(head);
	return (introduced ?? /\b(\w+)\s*[=({[;]/.exec(head))?.[1];
}

export const namespaceOf = (scopes: readonly string[]): string[] =>
	scopes.flatMap(scope =>
		scope.startsWith('namespace ') ? (scope.slice(10).match(/\w+/g) ?? []) : [],
	);

export const isInUnnamedNamespace = (declaration: Declaration): boolean =>
	declaration.scopes.includes('namespace');

export const inScopes = (scopes: readonly string[], code: string): string =>
	scopes.length === 0 ? code : `${scopes.join(' { ')} {\n${code}\n${'}'.repeat(scopes.length)}`;
