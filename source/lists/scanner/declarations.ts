import {trimSpan} from './brackets.ts';
import {compact, type Span} from './code.ts';
import {afterTemplateHead, type DeclarationKind, readHead} from './heads.ts';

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

type Scanned = {code: string; bare: string; notUnderstood(offset: number, reason: string): Error};

const maximumNesting = 256;

/** The declarations at namespace scope, in order. */
export const scanDeclarations = (file: Scanned): Declaration[] => new Scanner(file).scan();

class Scanner {
	readonly #file: Scanned;
	readonly #declarations: Declaration[] = [];
	/** The brackets that are open in the current declaration. */
	readonly #open: number[] = [];
	#scopes: readonly string[] = [];
	#start = 0;
	/** Each is worked out once for a declaration, however many brackets it has. */
	#hasBraces = false;
	#hasParentheses = false;
	#mayBeFunction: boolean | undefined;

	constructor(file: Scanned) {
		this.#file = file;
	}

	scan(): Declaration[] {
		const {bare} = this.#file;
		for (const {0: mark, index} of bare.matchAll(/[(){};]/g)) {
			if (mark === '{' || mark === '(') this.#enter(index);
			else if (mark !== ';') this.#leave(index);
			else if (this.#open.length === 0) this.#finish(index + 1);
		}
		if (this.#open.length > 0 || this.#scopes.length > 0) {
			const offset = this.#open.at(-1) ?? bare.length - 1;
			throw this.#file.notUnderstood(offset, 'a bracket is never closed; close it');
		}
		this.#finish(bare.length);
		return this.#declarations;
	}

	#enter(index: number): void {
		const {bare, code} = this.#file;
		const isFirstBrace = bare[index] === '{' && this.#open.length === 0 && !this.#hasBraces;
		const head = isFirstBrace ? trimSpan(bare, {start: this.#start, end: index}) : undefined;
		this.#hasBraces ||= isFirstBrace;
		if (head && opensScope(bare.slice(head.start, head.end))) {
			this.#scopes = [...this.#scopes, compact(code.slice(head.start, index))];
			this.#restart(index + 1);
		} else {
			this.#open.push(index);
		}
		if (this.#open.length + this.#scopes.length > maximumNesting) {
			const reason = `brackets nest deeper than the limit of ${maximumNesting}`;
			throw this.#file.notUnderstood(index, reason);
		}
	}

	#leave(index: number): void {
		const {bare} = this.#file;
		const isBrace = bare[index] === '}';
		const opener = this.#open.pop();
		if (opener === undefined && isBrace && this.#scopes.length > 0) {
			this.#finish(index);
			this.#scopes = this.#scopes.slice(0, -1);
			this.#restart(index + 1);
			return;
		}
		if (opener === undefined || (bare[opener] === '{') !== isBrace) {
			const reason = 'brackets do not balance; close the one that opens here';
			throw this.#file.notUnderstood(opener ?? index, reason);
		}
		if (this.#open.length > 0) return;
		if (!isBrace) this.#leaveParentheses(opener, index);
		else if (this.#endsFunction(opener, index)) this.#finish(index + 1, opener);
	}

	/** `_Pragma(...)` needs no semicolon. */
	#leaveParentheses(opener: number, close: number): void {
		const isFirst = !this.#hasParentheses;
		this.#hasParentheses = true;
		if (isFirst && this.#file.bare.slice(this.#start, opener).trim() === '_Pragma') {
			this.#finish(close + 1);
		}
	}

	#endsFunction(opener: number, close: number): boolean {
		if (!this.#hasParentheses) return false;
		const {bare} = this.#file;
		this.#mayBeFunction ??= mayBeFunction(bare, {start: this.#start, end: opener});
		if (!this.#mayBeFunction) return false;
		const tail = bare.slice(Math.max(this.#start, opener - 400), opener).trimEnd();
		return endOfSignature.test(tail) || isFollowedByDeclaration(bare, close + 1);
	}

	#finish(end: number, bodyStart?: number): void {
		const {bare} = this.#file;
		const {start} = trimSpan(bare, {start: this.#start, end});
		if (end - start > 1) {
			const head = readHead(bare, {start, end}, bodyStart);
			this.#declarations.push({start, end, scopes: this.#scopes, bodyStart, ...head});
		}
		this.#restart(end);
	}

	#restart(start: number): void {
		this.#start = start;
		this.#hasBraces = false;
		this.#hasParentheses = false;
		this.#mayBeFunction = undefined;
	}
}

const endOfSignature = /\)(?:\s|&|const|noexcept|override)*(?:->[^;{}]*)?$/;

const opensScope = (head: string): boolean =>
	/^(?:(?:inline\s+)?namespace\b[^=]*|extern\s*" *")$/.test(head);

function mayBeFunction(bare: string, span: Span): boolean {
	const head = bare.slice(afterTemplateHead(bare, span), span.end).trimStart();
	return !/^(?:struct|class|union|enum|using|typedef)\b|^[^(]*(?<!operator\W{0,3})=/.test(head);
}

/** An initialiser's braces are followed by more of the same declaration, and a body's are not. */
function isFollowedByDeclaration(bare: string, offset: number): boolean {
	const next = /\s*(?:(?!catch\b)[\w}[]|$)/y;
	next.lastIndex = offset;
	return next.test(bare);
}

export const namespaceOf = (scopes: readonly string[]): string[] =>
	scopes.flatMap(scope => /^namespace (.*)/.exec(scope)?.[1]?.match(/\w+/g) ?? []);

export const isInUnnamedNamespace = (declaration: Declaration): boolean =>
	declaration.scopes.includes('namespace');

export const inScopes = (scopes: readonly string[], code: string): string =>
	scopes.length === 0 ? code : `${scopes.join(' { ')} {\n${code}\n${'}'.repeat(scopes.length)}`;
