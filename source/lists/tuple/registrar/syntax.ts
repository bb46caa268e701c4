import {findClose, itemsAt, splitBracketed} from '../../scanner/brackets.ts';

/** One spelling for the patterns that follow: spaces only between words, and no `std::`. */
export const squeeze = (code: string): string =>
	code
		.replaceAll(/\s+/g, ' ')
		.replaceAll(/(?<!\w) | (?!\w)/g, '')
		.replaceAll(/(?:::)?\bstd::/g, '');

/** The statements of a block, without their semicolons. */
export function splitStatements(block: string): string[] {
	const statements: string[] = [];
	let start = 0;
	for (let index = 0; index < block.length; index++) {
		const mark = block.charAt(index);
		if ('([{'.includes(mark)) index = findClose(block, index);
		const isCompound = mark === '{' && /^(?:(?:if|for|while|switch)\b|\{)/.test(block.slice(start));
		if ((mark !== ';' && !isCompound) || /^else\b/.test(block.slice(index + 1))) continue;
		statements.push(block.slice(start, isCompound ? index + 1 : index));
		start = index + 1;
	}
	return [...statements, block.slice(start)].filter(statement => statement !== '');
}

/** The text inside brackets that span all of `code`. */
export const inside = (code: string, opener: '(' | '{'): string | undefined =>
	code.startsWith(opener) && findClose(code, 0) === code.length - 1 ? code.slice(1, -1) : undefined;

export type Invocation = {name: string; templateArguments: string[]; arguments: string[]};

/** `a::name<...>(...)`, or `a::name<...>{}(...)` for a function object. */
export function parseInvocation(code: string): Invocation | undefined {
	const [callee, name] = /^(?:\w*::)*(\w+)/.exec(code) ?? [];
	if (callee === undefined || name === undefined) return undefined;
	const angles = code[callee.length] === '<' ? splitBracketed(code, callee.length) : undefined;
	const rest = code.slice(angles ? angles.close + 1 : callee.length).replace(/^\{\}/, '');
	if (inside(rest, '(') === undefined) return undefined;
	return {
		name,
		templateArguments: angles ? itemsAt(code, callee.length) : [],
		arguments: itemsAt(rest, 0),
	};
}

export type Lambda = {
	templateParameters: string[];
	parameters: string[];
	body: string;
	rest: string;
};

/** Only one that has no state of its own: not `mutable`, and without initialised captures. */
export function parseLambda(code: string): Lambda | undefined {
	const captures = /^\[(?:[&=]|&?\w+|,)*\]/.exec(code)?.[0];
	if (captures === undefined || /\w=/.test(captures)) return undefined;
	const angles = code[captures.length] === '<' ? splitBracketed(code, captures.length) : undefined;
	const open = angles ? angles.close + 1 : captures.length;
	const close = code[open] === '(' ? findClose(code, open) : open - 1;
	const bodyStart = code.indexOf('{', close);
	if (bodyStart < 0 || /\bmutable\b/.test(code.slice(close, bodyStart))) return undefined;
	const bodyEnd = findClose(code, bodyStart);
	return {
		templateParameters: angles ? itemsAt(code, captures.length) : [],
		parameters: close > open ? itemsAt(code, open) : [],
		body: code.slice(bodyStart + 1, bodyEnd),
		rest: code.slice(bodyEnd + 1),
	};
}

/** `if constexpr (condition) statements`, without an `else`. */
export function parseStaticIf(code: string): {condition: string; block: string} | undefined {
	const open = 'if constexpr'.length;
	if (!code.startsWith('if constexpr(')) return undefined;
	const close = findClose(code, open);
	const rest = code.slice(close + 1);
	const block = rest.startsWith('{') ? inside(rest, '{') : rest;
	return block === undefined ? undefined : {condition: code.slice(open + 1, close), block};
}

export const declaredName = (parameter: string): string =>
	/(?<=[ &*>.])\w+(?=$|=)/.exec(parameter)?.[0] ?? '';
