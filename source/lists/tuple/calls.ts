import {digest, displayPath} from '../../support/files.ts';
import {escapeRegExp} from '../../support/text.ts';
import {assertGuardsMovable} from '../macros.ts';
import {splitBracketed, trimSpan} from '../scanner/brackets.ts';
import {compact, identifiersIn, type Span} from '../scanner/code.ts';
import type {Guards} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';
import {
	argumentText,
	isListType,
	type List,
	parseTypeName,
	resolveList,
	type TypeName,
} from './lists.ts';

/** `registrar(output, List<arguments>{})` in a function. */
export type Call = Span & {
	key: string;
	owner: Declaration;
	/** As spelled, with any qualifier. */
	registrar: string;
	output: string;
	/** The declaration of `output` among the function's parameters. */
	parameter: string;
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

export function findCalls(file: CppFile, rules: CallRules, context: ReadContext): Call[] {
	const mentions = new RegExp(
		String.raw`\b(?:${context.registrars.map(escapeRegExp).join('|')})\b\s*`,
		'g',
	);
	const inMacro = file.directives.find(
		({keyword, rest}) => keyword === 'define' && rest.search(mentions) >= 0,
	);
	if (inMacro) throw file.notUnderstood(inMacro.start, 'a macro calls the registrar');

	return file.declarations.flatMap(owner => {
		// The registrar's own definition is no call.
		if (context.registrars.includes(owner.name ?? '')) return [];
		return Array.from(file.bare.slice(owner.start, owner.end).matchAll(mentions), match => {
			const start = owner.start + match.index;
			return readCall(file, owner, {start, end: start + match[0].length}, rules, context);
		});
	});
}

function readCall(
	file: CppFile,
	owner: Declaration,
	name: Span,
	rules: CallRules,
	context: ReadContext,
): Call {
	const {bare} = file;
	const refuse = (reason: string): Error => file.notUnderstood(name.start, reason);
	const {bodyStart} = owner;
	if (bodyStart === undefined || (owner.kind !== 'once' && !rules.allowsTemplates)) {
		throw refuse('the registrar is used outside a plain function');
	}
	const before = bare.slice(Math.max(bodyStart, name.start - 200), name.start);
	const start =
		name.start -
		(before.endsWith('::') ? /[\w:]*$/.exec(before)![0].replace(/^\w*:(?!:)/, '').length : 0);
	const call = bare[name.end] === '(' ? splitBracketed(bare, name.end) : undefined;
	const [first, second] = call?.items.map(item => trimSpan(bare, item)) ?? [];
	if (
		!call ||
		!first ||
		!second ||
		call.items.length > 2 ||
		/(?:\.|->|::)\s*$/.test(bare.slice(start - 3, start))
	) {
		throw refuse('the call is not of the form registrar(output, List{})');
	}
	const span = {start, end: call.close + 1};
	if (!/^\s*;/.test(bare.slice(span.end, owner.end)))
		throw refuse('the result of the registrar is used');

	const construction = /(?:\{\s*\}|\(\s*\))$/.exec(bare.slice(second.start, second.end));
	const passed =
		construction &&
		parseTypeName(file, {start: second.start, end: second.start + construction.index});
	if (!passed) throw refuse('the second argument is not a default-constructed list');
	const type = rules.unwrap(passed);
	const isLiteral = isListType(type, context.listTypes);
	if (!isLiteral && file.directivesIn(span).length > 0)
		throw refuse('a directive divides the call');

	const output = file.text(first);
	const parameter = findParameter(file, owner, output);
	if (!parameter) throw refuse(`${compact(output)} is not a parameter of the function`);
	const local = findLocalName(file, {start: bodyStart, end: start}, type);
	if (local) throw refuse(`${local} is declared inside the function`);

	const guards = file.guardsAt(start);
	assertGuardsMovable(guards, file, start);
	const list = resolveList(file.path, type, owner.scopes, context);
	const identity = [
		displayPath(context.tree.root, rules.path),
		owner.name,
		parameter,
		...guards.flat(),
		type.qualifier,
		type.name,
	];
	const key = digest([...identity, isLiteral ? '' : argumentText(type)].join(' '), 10);
	const registrar = bare.slice(start, name.end).trim();
	return {...span, key, owner, registrar, output, parameter, passed, type, list, guards};
}

function findParameter(file: CppFile, owner: Declaration, name: string): string | undefined {
	const head = file.bare.slice(owner.headStart, owner.bodyStart);
	// A member function's parameter types may be private to its class.
	const opening = Array.from(head.matchAll(/(?<![\w:])(\w+)\s*\(/g)).find(
		match => match[1] === owner.name,
	);
	if (!opening || file.directivesIn({start: owner.start, end: owner.bodyStart!}).length > 0)
		return undefined;
	return splitBracketed(file.bare, owner.headStart + opening.index + opening[0].length - 1)
		?.items.map(item => compact(file.text(item)))
		.find(
			text =>
				/^\w+$/.test(name) && text.endsWith(name) && !/\w/.test(text.at(-name.length - 1) ?? ''),
		);
}

/** A shard sees the file's declarations, but none of the function's. */
function findLocalName(file: CppFile, body: Span, type: TypeName): string | undefined {
	const statements = file.bare
		.slice(body.start, body.end)
		.matchAll(/\b(?:using|typedef|namespace|struct|class|enum|constexpr|const)\b[^;={]*/g);
	for (const [statement] of statements) {
		if (/^using\s+namespace\b/.test(statement)) return compact(statement);
		const name = /\b(\w+)\s*$/.exec(statement)?.[1] ?? '';
		if (identifiersIn(file.text(type.span)).has(name)) return name;
	}
	return undefined;
}
