import {digest, displayPath} from '../../support/files.ts';
import {Headers} from '../headers.ts';
import {guardsIn, Macros} from '../macros.ts';
import {splitBracketed, trimSpan} from '../scanner/brackets.ts';
import {compact, NotUnderstood, type Span} from '../scanner/code.ts';
import type {Guards} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';
import type {Surroundings} from './aliases.ts';
import {type List, resolveList} from './lists.ts';
import {Owner} from './owner.ts';
import {
	argumentText,
	isJoin,
	isListType,
	parseJoiningCall,
	parseTemporary,
	type TypeName,
} from './type-names.ts';

/** `registrar(output, List<arguments>{})` in a function, which is the call's owner. */
export type Call = Span & {
	key: string;
	owner: Declaration;
	/** As spelled, with any qualifier. */
	registrar: string;
	output: string;
	/** The declaration of `output` among the function's parameters. */
	parameter: string;
	/** The second argument. */
	argument: Span;
	/** Whether that is `tuple_cat(...)`, so that `passed` spans an expression and not a type. */
	isJoinedInPlace: boolean;
	/** The type that is passed, and the list inside it where a format wraps its lists. */
	passed: TypeName;
	type: TypeName;
	list: List;
	guards: Guards;
};

export type CallRules = {
	/** The source's name in keys; the scanned file may be a configured copy of it. */
	path: string;
	allowsTemplates: boolean;
	unwrap(type: TypeName): TypeName;
};

type Context = Pick<ReadContext, 'tree' | 'flags' | 'registrars' | 'listTypes'>;

export function surroundingsOf(file: CppFile, context: Context): Surroundings {
	const headers = new Headers(file.path, context);
	return {headers, macros: new Macros(headers), listTypes: context.listTypes};
}

export function findCalls<Given extends Context>(
	file: CppFile,
	rules: CallRules,
	context: Given,
	around = surroundingsOf(file, context),
): Call[] {
	const names = context.registrars.map(text => RegExp.escape(text)).join('|');
	const mentions = new RegExp(String.raw`\b(?:${names})\b\s*`, 'g');
	const inMacro = file.directives.find(
		({keyword, rest}) => keyword === 'define' && rest.search(mentions) >= 0,
	);
	if (inMacro) throw file.notUnderstood(inMacro.start, 'a macro calls the registrar');

	const registrars = new Set(context.registrars.map(withoutQualifier));
	return file.declarations.flatMap(declaration => {
		// Neither the registrar's own definition nor a using-declaration is a call.
		if (registrars.has(declaration.name ?? '')) return [];
		const owner = new Owner(file, declaration);
		const text = file.bare.slice(declaration.start, declaration.end);
		return Array.from(text.matchAll(mentions)).flatMap(match => {
			const start = declaration.start + match.index;
			return readCallIfBuilt(owner, {start, end: start + match[0].length}, rules, around);
		});
	});
}

export const withoutQualifier = (name: string): string => name.slice(name.lastIndexOf(':') + 1);

/** An inactive call that cannot be read stays in the dispatcher as it is. */
function readCallIfBuilt(owner: Owner, name: Span, rules: CallRules, around: Surroundings): Call[] {
	const guards = guardsIn(owner.file, name.start);

	try {
		return [readCall(owner, name, rules, around)];
	} catch (error) {
		if (error instanceof NotUnderstood && !around.macros.hold(guards)) return [];
		throw error;
	}
}

function readCall(owner: Owner, name: Span, rules: CallRules, around: Surroundings): Call {
	const {file, declaration} = owner;
	const refuse = (reason: string, fix?: string): Error =>
		file.notUnderstood(name.start, reason, fix);
	if (!owner.isFunction(rules.allowsTemplates)) {
		throw refuse('the registrar is used outside a plain function');
	}
	const {span, first, argument} = readShape(file, name);
	const temporary = parseTemporary(file, argument);
	const passed = temporary ?? parseJoiningCall(file, argument);
	if (!passed) throw refuse('the second argument is not a default-constructed list');
	const type = rules.unwrap(passed);
	const isWrittenOut = isListType(type, around.listTypes) || isJoin(type);
	const allowed = isWrittenOut ? file.directivesIn(type.argumentSpan) : [];
	if (file.directivesIn(span).length > allowed.length) throw refuse('a directive divides the call');

	const output = file.text(first);
	const parameter = owner.findParameter(output);
	if (!parameter) throw refuse(`${compact(output)} is not a parameter of the function`);
	const local = owner.findLocalName(type.span);
	if (local) {
		throw refuse(`${local} is declared inside the function`, 'Move it above the function.');
	}

	const guards = file.guardsAt(span.start);
	const identity = [
		displayPath(around.headers.tree.root, rules.path),
		declaration.name,
		parameter,
		...guards.flat(),
		type.qualifier,
		type.name,
		isWrittenOut ? '' : argumentText(type),
	];
	return {
		...span,
		key: digest(identity.join(' '), 10),
		owner: declaration,
		registrar: file.bare.slice(span.start, name.end).trim(),
		output,
		parameter,
		argument,
		isJoinedInPlace: !temporary,
		passed,
		type,
		list: resolveList(type, declaration.scopes, around),
		guards,
	};
}

function readShape(file: CppFile, name: Span): {span: Span; first: Span; argument: Span} {
	const {bare} = file;
	const start = startOfQualifier(bare, name.start);
	const call = bare[name.end] === '(' ? splitBracketed(bare, name.end) : undefined;
	const [first, argument, third] = call?.items.map(item => trimSpan(bare, item)) ?? [];
	const isMember = /(?:\.|->|::)\s*$/.test(bare.slice(start - 3, start));
	if (!call || !first || !argument || third || isMember) {
		throw file.notUnderstood(name.start, 'the call is not of the form registrar(output, List{})');
	}
	const end = call.close + 1;
	if (!/^\s*;/.test(bare.slice(end))) {
		throw file.notUnderstood(name.start, 'the result of the registrar is used');
	}
	return {span: {start, end}, first, argument};
}

function startOfQualifier(bare: string, nameStart: number): number {
	let start = nameStart;
	while (bare.startsWith('::', start - 2)) {
		start -= 2;
		while (/\w/.test(bare.charAt(start - 1))) start--;
	}
	return start;
}
