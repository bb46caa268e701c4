import {type Head, readHead} from './head.ts';

/** One declaration at namespace scope, or one statement. */
export type Declaration = {
	start: number;
	end: number;
	head: Head;
	/** Where its first braces open. Undefined if it has none. */
	bodyStart: number | undefined;
	isInUnnamedNamespace: boolean;
};

const scopeHead = /^(?:(?:export )?(?:inline )?namespace\b[\w\s:]*|extern " "|export)$/;

/** Splits a translation unit, with no more knowledge of C++ than its brackets need. */
export function readDeclarations(code: string): Declaration[] {
	const declarations: Declaration[] = [];
	const scopes: Array<{isUnnamed: boolean}> = [];
	for (let start = skipSpace(code, 0); start < code.length; start = skipSpace(code, start)) {
		if (code[start] === '}') {
			scopes.pop();
			start++;
			continue;
		}

		const stop = findStop(code, start);
		const head = readHead(code.slice(start, stop));
		if (code[stop] === '{' && scopeHead.test(head.text)) {
			scopes.push({isUnnamed: head.text.endsWith('namespace')});
			start = stop + 1;
			continue;
		}

		const isInUnnamedNamespace = scopes.some(({isUnnamed}) => isUnnamed);
		const declaration = {...finish(code, start, stop, head), isInUnnamedNamespace};
		declarations.push(declaration);
		start = declaration.end;
	}

	return declarations;
}

export function readStatement(code: string, start: number): Declaration {
	const stop = findStop(code, start);
	const head = readHead(code.slice(start, stop));
	return {...finish(code, start, stop, head), isInUnnamedNamespace: false};
}

/**
 * A function ends with its body, unless those braces were a member's initialiser. All else ends
 * with a semicolon.
 */
function finish(code: string, start: number, firstStop: number, head: Head) {
	const bodyStart = code[firstStop] === '{' ? firstStop : undefined;
	let stop = firstStop;
	while (code[stop] === '{') {
		const end = endOfBraces(code, stop);
		const next = code[skipSpace(code, end)] ?? '';
		if (head.kind === 'function' && !/[,{.>&|]/.test(next)) return {start, end, head, bodyStart};
		stop = findStop(code, end);
	}

	return {start, end: code[stop] === ';' ? stop + 1 : Math.max(stop, start + 1), head, bodyStart};
}

/** The next brace or semicolon outside parentheses. */
export function findStop(code: string, start: number): number {
	const punctuation = /[(){};]/g;
	punctuation.lastIndex = start;
	let depth = 0;
	while (punctuation.test(code)) {
		const offset = punctuation.lastIndex - 1;
		if (code[offset] === '(') depth++;
		else if (code[offset] === ')') depth--;
		else if (depth <= 0) return offset;
	}

	return code.length;
}

export function endOfBraces(code: string, start: number): number {
	const braces = /[{}]/g;
	braces.lastIndex = start;
	let depth = 0;
	while (braces.test(code)) {
		depth += code[braces.lastIndex - 1] === '{' ? 1 : -1;
		if (depth === 0) return braces.lastIndex;
	}

	return code.length;
}

function skipSpace(code: string, start: number): number {
	const visible = /\S/g;
	visible.lastIndex = start;
	return visible.exec(code)?.index ?? code.length;
}

/** Where the braces that hold a place in a declaration open, outermost first. */
export function bracesAround(code: string, {start}: Declaration, offset: number): number[] {
	const open: number[] = [];
	for (const match of code.slice(start, offset).matchAll(/[{}]/g)) {
		if (match[0] === '{') open.push(start + match.index);
		else open.pop();
	}

	return open;
}

/** The heads of the classes, functions and blocks that hold a place in a declaration. */
export function headsAround(code: string, declaration: Declaration, offset: number): Head[] {
	return bracesAround(code, declaration, offset).map(open => {
		let start = open;
		while (start > declaration.start && !'{};'.includes(code.charAt(start - 1))) start--;
		return readHead(code.slice(start, open));
	});
}

/** The text between two places, with nothing left inside braces. */
export function withEmptyBraces(code: string, start: number, end: number): string {
	const span = code.slice(start, end);
	let text = '';
	let position = 0;
	for (let open = span.indexOf('{'); open >= 0; open = span.indexOf('{', position)) {
		text += `${span.slice(position, open)}{}`;
		position = endOfBraces(span, open);
	}

	return text + span.slice(position);
}
