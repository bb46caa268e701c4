import {compact, identifiersIn, type Span} from '../scanner/code.ts';
import type {CppFile, Directive} from '../scanner/cpp-file.ts';

/*
A file is cut wherever a declaration at namespace scope may end. The cuts are only candidates: the
preprocessor shows what each fragment holds, and fragments that belong together are joined again.
*/

export type Cut = Span & {
	/** `macro` looks like a lone macro, and `close` is the `}` of a namespace. */
	kind: 'code' | 'macro' | 'close' | 'directive';
	/** The heads of the namespaces that are written around it. */
	scopes: readonly string[];
};

export function cutFile(file: CppFile): Cut[] {
	const cuts: Cut[] = [];
	let scopes: readonly string[] = [];
	let start = skipSpace(file.code, 0);
	while (start < file.code.length) {
		const directive = file.directiveAt(start);
		const span = directive ?? {start, end: Math.max(start + 1, endOfCode(file, start))};
		const bare = file.bare.slice(span.start, span.end);
		const kind = directive ? 'directive' : kindOf(bare);
		cuts.push({start: span.start, end: span.end, kind, scopes});
		if (kind === 'close') scopes = scopes.slice(0, -1);
		else if (bare.endsWith('{')) scopes = enterScope(scopes, file, span);
		start = skipSpace(file.code, span.end);
	}
	return cuts;
}

const maximumNesting = 256;

function enterScope(scopes: readonly string[], file: CppFile, {start, end}: Span): string[] {
	if (scopes.length < maximumNesting) return [...scopes, compact(file.code.slice(start, end - 1))];
	throw file.notUnderstood(start, `namespaces nest deeper than the limit of ${maximumNesting}`);
}

export function skipSpace(code: string, offset: number): number {
	const token = /[^\s\\]|\\(?!\n)/g;
	token.lastIndex = offset;
	return token.exec(code)?.index ?? code.length;
}

const keywords = identifiersIn(`
	asm auto bool catch char class const constexpr double enum extern float inline int long namespace
	short signed static static_assert struct template try typedef typename union unsigned using void
`);

function kindOf(bare: string): Cut['kind'] {
	if (bare === '}') return 'close';
	const name = /^[A-Za-z_]\w*/.exec(bare)?.[0];
	if (name === undefined || keywords.has(name)) return 'code';
	const rest = bare.slice(name.length).replace(/;$/, '').trim();
	return rest === '' || (rest.startsWith('(') && rest.endsWith(')')) ? 'macro' : 'code';
}

export const opensScope = (head: string): boolean =>
	/^(?:(?:export\s+|inline\s+)*namespace\b[^=]*|extern\s*" *"\s*)$/.test(head);

function endOfCode(file: CppFile, start: number): number {
	const {bare, code} = file;
	const nameEnd = endOfLeadingName(bare, start);
	if (nameEnd !== undefined && isLoneName(code, nameEnd)) return nameEnd;
	let isCall = nameEnd !== undefined && code[skipSpace(code, nameEnd)] === '(';

	const nesting = new Nesting(file);
	const marks = /[(){};]|$/g;
	let position = start;
	for (;;) {
		marks.lastIndex = position;
		const index = marks.exec(bare)?.index ?? bare.length;
		const directives = file.directivesIn({start: position, end: index});
		const [directive] = directives;
		if (directive && nesting.depth === 0) return trimmedEnd(code, start, directive.start);
		for (const inner of directives) nesting.follow(inner);
		position = index + 1;

		const mark = bare[index];
		if (mark === undefined) return nesting.endOfFile(start);
		if (mark === '(' || mark === '{') {
			const isFirst = nesting.depth++ === 0 && mark === '{';
			if (isFirst && opensScope(bare.slice(start, index))) return position;
		} else if (nesting.depth === 0) {
			return mark === ';' || index === start ? position : trimmedEnd(code, start, index);
		} else if (mark !== ';' && --nesting.depth === 0) {
			const next = code[skipSpace(code, position)] ?? '}';
			if (mark === '}' ? next !== ';' : isCall && /[\w}#]/.test(next)) return position;
			isCall = false;
		}
	}
}

function endOfLeadingName(bare: string, start: number): number | undefined {
	const identifier = /[A-Za-z_]\w*/y;
	identifier.lastIndex = start;
	const name = identifier.exec(bare)?.[0];
	return name === undefined || keywords.has(name) ? undefined : identifier.lastIndex;
}

/** As a macro that opens or closes a namespace stands: alone on its line. */
function isLoneName(code: string, nameEnd: number): boolean {
	const next = skipSpace(code, nameEnd);
	return code.slice(nameEnd, next).includes('\n') && /[\w}#]/.test(code[next] ?? '}');
}

const trimmedEnd = (code: string, start: number, end: number): number =>
	start + code.slice(start, end).trimEnd().length;

/** How many brackets are open. Each branch of an `#if` starts as the first one did. */
class Nesting {
	depth = 0;
	readonly #file: CppFile;
	readonly #atIf: number[] = [];

	constructor(file: CppFile) {
		this.#file = file;
	}

	follow({keyword, start}: Directive): void {
		if (keyword.startsWith('if')) this.#atIf.push(this.depth);
		if (keyword === 'endif') this.#atIf.pop();
		if (!keyword.startsWith('el')) return;
		const depth = this.#atIf.at(-1);
		if (depth === undefined) throw this.#file.notUnderstood(start, ...dividedByCondition);
		this.depth = depth;
	}

	endOfFile(start: number): number {
		if (this.depth === 0) return trimmedEnd(this.#file.code, start, this.#file.code.length);
		throw this.#file.notUnderstood(start, 'a bracket is never closed', 'Close it.');
	}
}

export const dividedByCondition = [
	'an #if divides this declaration',
	'Move the #if around the whole declaration.',
] as const;
