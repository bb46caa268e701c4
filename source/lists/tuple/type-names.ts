import {splitBracketed, trimSpan} from '../scanner/brackets.ts';
import {compact, type Span} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';

/** `a::b::Name<arguments>`, with the parts that a rewrite needs. */
export type TypeName = {
	file: CppFile;
	span: Span;
	qualifier: string;
	name: string;
	/** With their brackets; empty where there are none. */
	argumentSpan: Span;
	argumentItems: Span[];
};

/** Also reads the longer spellings of joined lists, as if they were `tuple_cat<...>` and so on. */
export function parseTypeName(file: CppFile, untrimmed: Span): TypeName | undefined {
	const span = trimSpan(file.bare, untrimmed);
	const text = file.bare.slice(span.start, span.end);
	const [, beforeCall] = /^(decltype\s*\()[^]*\)$/.exec(text) ?? [];
	if (beforeCall) {
		const inner = {start: span.start + beforeCall.length, end: span.end - 1};
		const joined = parseJoiningCall(file, inner);
		return joined && {...joined, span};
	}
	const member = text.endsWith('type') && /::\s*type$/.exec(text);
	if (!member) return parseName(file, span, '<');
	const start = span.start + (/^typename\s/.exec(text)?.[0].length ?? 0);
	const trait = parseName(file, trimSpan(file.bare, {start, end: span.start + member.index}), '<');
	return trait?.name === 'conditional' ? {...trait, span} : parseName(file, span, '<');
}

/** The type of an object that is made on the spot: `List{}`, `List()` or `declval<List>()`. */
export function parseTemporary(file: CppFile, untrimmed: Span): TypeName | undefined {
	const span = findConstructedType(file, untrimmed);
	return span && parseTypeName(file, span);
}

function findConstructedType(file: CppFile, untrimmed: Span): Span | undefined {
	const {start, end} = trimSpan(file.bare, untrimmed);
	const construction = /(?:\{\s*\}|\(\s*\))$/.exec(file.bare.slice(start, end));
	if (!construction) return undefined;
	const span = trimSpan(file.bare, {start, end: start + construction.index});
	const named = parseName(file, span, '<');
	return named?.name === 'declval' ? named.argumentItems[0] : span;
}

/** `tuple_cat(A{}, B{})`. Its items are the types `A` and `B`. */
export function parseJoiningCall(file: CppFile, span: Span): TypeName | undefined {
	const call = parseName(file, trimSpan(file.bare, span), '(');
	if (call?.name !== 'tuple_cat') return undefined;
	const argumentItems = call.argumentItems.flatMap(item => findConstructedType(file, item) ?? []);
	return argumentItems.length === call.argumentItems.length ? {...call, argumentItems} : undefined;
}

function parseName(file: CppFile, span: Span, opener: '<' | '('): TypeName | undefined {
	const head = /((?:::\s*)?(?:\w+\s*::\s*)*)(\w+)\s*/y;
	head.lastIndex = span.start;
	const [, qualifier = '', name] = head.exec(file.bare) ?? [];
	if (name === undefined) return undefined;
	const start = Math.min(head.lastIndex, span.end);
	const hasArguments = start < span.end && file.bare[start] === opener;
	const bracketed = hasArguments ? splitBracketed(file.bare, start, span.end) : undefined;
	if ((bracketed ? bracketed.close + 1 : start) !== span.end) return undefined;
	return {
		file,
		span,
		qualifier: qualifier.replaceAll(/\s/g, ''),
		name,
		argumentSpan: {start, end: span.end},
		argumentItems: bracketed?.items ?? [],
	};
}

export const argumentText = (type: TypeName): string => compact(type.file.text(type.argumentSpan));

export const isListType = ({qualifier, name}: TypeName, listTypes: string[]): boolean =>
	listTypes.includes(qualifier.replace(/^::/, '') + name);

export const isConcatenation = ({name}: TypeName): boolean => /^tuple_cat(?:_t)?$/.test(name);

export const isChoice = ({name, argumentItems}: TypeName): boolean =>
	/^conditional(?:_t)?$/.test(name) && argumentItems.length === 3;

export const isJoin = (type: TypeName): boolean => isConcatenation(type) || isChoice(type);
