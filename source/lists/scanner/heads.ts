import {findClose, splitBracketed} from './brackets.ts';
import {blank, type Span} from './code.ts';

/**
 * `shared` may be repeated in every shard; `once` (a function or variable definition) must exist in
 * one file only; `instantiation` is an explicit one; `macro` is a statement of hidden meaning.
 */
export type DeclarationKind = 'shared' | 'once' | 'instantiation' | 'macro';

type Head = {kind: DeclarationKind; name: string | undefined; headStart: number};

/** What a declaration is, from the text before its body. */
export function readHead(bare: string, span: Span, bodyStart: number | undefined): Head {
	const end = bodyStart ?? span.end;
	const headStart = afterTemplateHead(bare, {start: span.start, end});
	const isTemplate = headStart > span.start && !/<\s*>$/.test(bare.slice(span.start, headStart));
	const head = blankAttributes(bare.slice(headStart, end)).trim();
	const kind = isTemplate ? 'shared' : kindOf(head, bodyStart !== undefined);
	return {kind, name: nameOf(head), headStart};
}

export function afterTemplateHead(bare: string, {start, end}: Span): number {
	const opening = /\s*template\s*</y;
	opening.lastIndex = start;
	const parameters = opening.test(bare) && splitBracketed(bare, opening.lastIndex - 1, end);
	return parameters ? parameters.close + 1 : start;
}

/** Keeps the offsets. */
export function blankAttributes(head: string): string {
	const opening = /\[(?=\[)|\b(?:__attribute__|__declspec|__launch_bounds__|alignas)\s*\(/g;
	let result = '';
	let position = 0;
	for (let match = opening.exec(head); match; match = opening.exec(head)) {
		const end = findClose(head, opening.lastIndex - 1) + 1;
		result += head.slice(position, match.index) + blank(head.slice(match.index, end));
		position = end;
		opening.lastIndex = end;
	}
	return result + head.slice(position);
}

const alwaysShared =
	/^(?:using|typedef|namespace|static_assert|extern\s+template|import|_Pragma)\b/;
const macroStatement = /^\w+\s*(?:\(|;|$)|^[A-Z_][A-Z\d_]+\s+(?:namespace|using|template)\b/;

function kindOf(head: string, hasBody: boolean): DeclarationKind {
	if (alwaysShared.test(head)) return 'shared';
	if (/^template\b/.test(head)) return 'instantiation';
	if (!hasBody && macroStatement.test(head)) return 'macro';
	return isRepeatable(head, hasBody) ? 'shared' : 'once';
}

function isRepeatable(head: string, hasBody: boolean): boolean {
	if (hasBody) return /^[^(]*\b(?:inline|constexpr|consteval|__forceinline__)\b/.test(head);
	if (/^(?:struct|class|union|enum)\b/.test(head)) return /\}\s*;$|^[\w\s:]*;$/.test(head);
	const specifiers = specifiersOf(head);
	if (/\bextern\b/.test(specifiers)) return !/^[^(]*[={]/.test(head);
	if (/\b(?:constexpr|inline)\b|\bvoid\s+\w/.test(specifiers)) return true;
	// A constant with a call in its initialiser could have a side effect.
	return isConstant(specifiers) && head.includes('=') && !/[({]/.test(head);
}

/** The text before a declaration's parameters or initialiser. */
export const specifiersOf = (head: string): string => head.split(/[=({]/, 1)[0] ?? '';

export const isConstant = (specifiers: string): boolean =>
	/\bconst\s/.test(specifiers.slice(specifiers.lastIndexOf('*') + 1));

function nameOf(head: string): string | undefined {
	if (/^(?:using\s+namespace|static_assert|import|_Pragma)\b/.test(head)) return undefined;
	const introduced = /^(?:struct|class|union|enum(?:\s+class|\s+struct)?)\s+(\w+)/.exec(head);
	if (introduced) return introduced[1];
	// A typedef's name comes last, after whatever its rows hold.
	if (/^typedef\b/.test(head)) return /\b(\w+)\s*;$/.exec(head)?.[1];
	return /\b(\w+)\s*[=({[;]/.exec(head)?.[1];
}
