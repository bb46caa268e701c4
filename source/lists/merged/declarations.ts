import type {Statement} from './statements.ts';
import {isWord, outline, type Piece} from './tokens.ts';

type Kind =
	| 'alias'
	| 'constant'
	| 'variable'
	| 'function'
	| 'type'
	| 'enumeration'
	| 'using'
	| 'assertion'
	| 'instantiation'
	| 'unknown';

export type Declaration = Statement & {
	kind: Kind;
	/** What it declares, or the template that it specializes. Empty where there is no one name. */
	name: string;
	/** The index of that name among the tokens. */
	nameAt: number;
	/** The words outside all brackets that come before the name. */
	specifiers: string[];
	isTemplate: boolean;
	isSpecialization: boolean;
	/** Whether the name has a class or a namespace before it, and so was declared elsewhere. */
	isQualified: boolean;
	isDefinition: boolean;
	/** The index of the token that ends the head: the body's brace, an `=` or the semicolon. */
	headEnd: number;
	/** A function's parameter list. */
	parameters?: Piece;
};

const classKeys = new Set(['struct', 'class', 'union']);
const typeOperators = new Set(['decltype', '__decltype', 'typeof', '__typeof__', '__typeof']);

/** Says what a statement declares. Whatever is not plainly one of the kinds is `unknown`. */
export function describeStatement(statement: Statement): Declaration {
	const {tokens} = statement;
	const all = outline(tokens) ?? [];
	let first = 0;
	while (all[first]?.text === 'template' && all[first + 1]?.text === '<') first += 2;
	const pieces = all.slice(first);
	const headEnd = pieces.find(({text}) => text === '{' || text === '=' || text === ';');
	const isExplicit = first > 0 && tokens[(all[1]?.at ?? 0) + 1] === '>';
	const base: Declaration = {
		...statement,
		kind: 'unknown',
		name: '',
		nameAt: -1,
		specifiers: [],
		isTemplate: first > 0 && !isExplicit,
		isSpecialization: isExplicit,
		isQualified: false,
		isDefinition: headEnd?.text !== ';',
		headEnd: headEnd?.at ?? tokens.length,
	};
	return headEnd ? {...base, ...describePieces(pieces, base)} : base;
}

type Details = Partial<Declaration>;

function describePieces(pieces: Piece[], base: Declaration): Details {
	const texts = pieces.map(piece => piece.text);
	const [keyword = ''] = texts;
	if (/^(?:import|module|export)$/.test(keyword)) return {};
	if (keyword === 'static_assert') return {kind: 'assertion'};
	if (keyword === 'template') return {kind: 'instantiation'};
	if (keyword === 'using' || keyword === 'namespace') {
		const isAlias = texts[2] === '=';
		return isAlias ? {kind: 'alias', ...nameEndingAt(pieces, 2, base)} : {kind: 'using'};
	}
	if (texts.includes('operator') || texts.includes('template')) return {};
	if (keyword === 'enum') return texts.at(-2) === '{' ? {kind: 'enumeration'} : {};
	if (classKeys.has(keyword)) return describeClass(pieces, base);
	return texts.includes(',') ? {} : describeDeclarator(pieces, base);
}

function describeClass(pieces: Piece[], base: Declaration): Details {
	const end = pieces.findIndex(({text}) => ['final', ':', '{', ';'].includes(text));
	const name = nameEndingAt(pieces, end, base);
	const isAlone = name?.specifiers?.length === 1;
	const declaresNoVariable = !base.isDefinition || pieces.at(-2)?.text === '{';
	return isAlone && declaresNoVariable ? {kind: 'type', ...name} : {};
}

function describeDeclarator(pieces: Piece[], base: Declaration): Details {
	const end = pieces.findIndex(
		({text}, index) => '([{=;'.includes(text) && !typeOperators.has(pieces[index - 1]?.text ?? ''),
	);
	const name = nameEndingAt(pieces, end, base);
	const after = pieces[end];
	const specifiers = name?.specifiers ?? [];
	// With no type before it, this is a macro, unless it is a constructor.
	if (!after || (specifiers.length === 0 && !name?.isQualified)) return {};
	if (specifiers.some(word => classKeys.has(word) || word === 'concept')) return {};

	const inside = after.text === '(' ? base.tokens[after.at + 1] : undefined;
	if (inside === '*' || inside === '(') return {};
	if (specifiers.includes('typedef')) return {kind: 'alias', ...name, isDefinition: true};
	if (inside === ')' || (isWord(inside) && !looksConstructed(specifiers, base)))
		return {kind: 'function', ...name, parameters: after};
	if (specifiers.includes('extern') && !base.isDefinition) return {kind: 'constant', ...name};
	const kind = isConstant(specifiers, pieces.slice(end)) ? 'constant' : 'variable';
	return {kind, ...name, isDefinition: true};
}

/** `static Registrar entry(name);` has the form of a prototype. */
const looksConstructed = (specifiers: string[], {isDefinition}: Declaration): boolean =>
	!isDefinition && specifiers.includes('static') && !specifiers.includes('void');

const builtInTypes = new Set(
	'bool char short int long unsigned signed float double size_t'.split(' '),
);

function isConstant(specifiers: string[], rest: Piece[]): boolean {
	if (specifiers.includes('constexpr')) return true;
	const isPlain = specifiers.includes('const') && specifiers.some(word => builtInTypes.has(word));
	const isPointerToConstant = specifiers.lastIndexOf('*') > specifiers.lastIndexOf('const');
	return isPlain && !isPointerToConstant && rest.every(({text}) => text !== '(' && !isWord(text));
}

/** Reads `a::b<c>::d<e>` backwards. Its name is that of the first template in it, else the last. */
function nameEndingAt(pieces: Piece[], end: number, base: Declaration): Details | undefined {
	let name: Piece | undefined;
	let start = end;
	let hasArguments = false;
	for (;;) {
		const isTemplate = pieces[start - 1]?.text === '<';
		start -= isTemplate ? 2 : 1;
		if (!isWord(pieces[start]?.text)) return undefined;
		if (isTemplate || !name) name = pieces[start];
		hasArguments ||= isTemplate;
		if (pieces[start - 1]?.text !== '::') break;
		start--;
	}
	return {
		name: name?.text ?? '',
		nameAt: name?.at ?? -1,
		specifiers: pieces.slice(0, start).map(piece => piece.text),
		isQualified: pieces.slice(start, end).some(({text}) => text === '::'),
		isSpecialization: base.isSpecialization || hasArguments,
	};
}

/** As in `__device__` or `__attribute__((device))`, before a declaration's body or value. */
export function hasAttribute({tokens, headEnd}: Declaration, ...names: string[]): boolean {
	return tokens.slice(0, headEnd).some((token, index) => {
		const isListed = /^[(,]$/.test(tokens[index - 1] ?? '') || tokens[index - 2] === 'gnu';
		const isWhole = /^[(),\]]$/.test(tokens[index + 1] ?? '');
		return names.some(name => token === `__${name}__` || (token === name && isListed && isWhole));
	});
}

/** The names that an enumeration brings: its own, and those of its values. */
export const enumerationNames = ({tokens}: Declaration): string[] =>
	tokens.filter(
		(token, index) =>
			isWord(token) &&
			!classKeys.has(token) &&
			['enum', 'class', 'struct', '{', ','].includes(tokens[index - 1] ?? ''),
	);

/** Equal for two declarations of one function, whatever they call its parameters. */
export function signatureOf(declaration: Declaration): string {
	const {tokens, scope, name, nameAt, parameters, isTemplate, kind} = declaration;
	const head = isTemplate ? tokens.slice(0, nameAt) : [kind];
	const list = parameters ? tokens.slice(parameters.at, parameters.end + 1) : [];
	const types = list.filter((_, index) => !isParameterName(list, index));
	return [...head, ...scope, name, ...types].join(' ');
}

const beforeTypes = new Set('const volatile typename struct class enum'.split(' '));

function isParameterName(tokens: string[], index: number): boolean {
	const [before = '', token = '', after = ''] = tokens.slice(Math.max(0, index - 1), index + 2);
	const followsType = isWord(before) ? !beforeTypes.has(before) : '*&>'.includes(before);
	const isKeyword = builtInTypes.has(token) || beforeTypes.has(token);
	return followsType && isWord(token) && !isKeyword && (after === ',' || after === ')');
}
