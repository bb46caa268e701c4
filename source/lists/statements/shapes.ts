import {compact, identifiersIn} from '../scanner/code.ts';
import {type Declaration, isTypeHead, outline} from './declarations.ts';

/** What a declaration is, as far as splitting cares. */
export type Shape = Declaration & {
	/** `function` and `variable` are definitions. `other` may be repeated as it is. */
	kind: 'filler' | 'other' | 'prototype' | 'instantiation' | 'function' | 'variable' | 'assembly';
	name: string;
	/** The last of the names before a `::`, where the name is qualified. */
	owner: string | undefined;
	/** Those that are written on the name and its qualifiers. */
	templateArguments: string;
	/** The words outside all brackets, up to the name. */
	specifiers: Set<string>;
	/** The text before a body or an initialiser. */
	head: string;
	outlined: string;
	isTemplate: boolean;
	isSpecialisation: boolean;
};

const specialisationHeads = /^(?:template\s*<\s*>\s*)*/;
const repeatable =
	/^\s*(?:export\s+)?(?:using|typedef|namespace|static_assert|import|extern\s+template)\b/;

export function shapeOf(declaration: Declaration): Shape {
	const bare = declaration.bare.replace(/^__extension__\b/, match => ' '.repeat(match.length));
	const outlined = outline(bare);
	const headsLength = specialisationHeads.exec(bare)?.[0].length ?? 0;
	const isTemplate = /\btemplate\s*</.test(outlined.slice(headsLength));
	const nameEnd = offsetOf(outlined, /[(={;]|(?<!:):(?!:)/, 0);
	const headEnd = offsetOf(outlined, /[={;]|(?<!:):(?!:)|\btry\b/, nameEnd);
	const shape: Shape = {
		...declaration,
		...readName(declaration, outlined, nameEnd),
		kind: 'other',
		head: declaration.text.slice(0, headEnd).trimEnd(),
		outlined,
		isTemplate,
		isSpecialisation: headsLength > 0 && !isTemplate,
	};
	const kind = kindOf(shape, nameEnd, headEnd);
	const isDirectlyInitialised = kind === 'variable' && hasParameters(shape, nameEnd);
	const head = isDirectlyInitialised ? declaration.text.slice(0, nameEnd) : shape.head;
	return {...shape, kind, head};
}

function offsetOf(text: string, pattern: RegExp, from: number): number {
	const offset = text.slice(from).search(pattern);
	return offset < 0 ? text.length : from + offset;
}

/** The name in `(*name)`, as a pointer to a function or to an array has it. */
function pointerName(bare: string, offset: number): string | undefined {
	const declarator = /^\(\s*(?:[\w:]+::\s*)?[*&]+\s*(?:const\s+)?([\w:]+)\s*[)[(]/;
	return declarator.exec(bare.slice(offset, offset + 200))?.[1];
}

const hasParameters = ({outlined, bare}: Shape, nameEnd: number): boolean =>
	outlined[nameEnd] === '(' && !isPointerDeclarator(bare, outlined, nameEnd);

const isPointerDeclarator = (bare: string, outlined: string, offset: number): boolean =>
	pointerName(bare, offset) !== undefined && /^\(\s*\)\s*[([]/.test(outlined.slice(offset));

function readName(
	{text, bare}: Declaration,
	outlined: string,
	nameEnd: number,
): Pick<Shape, 'name' | 'owner' | 'templateArguments' | 'specifiers'> {
	const tokens = [...outlined.slice(0, nameEnd).matchAll(/\w+|::/g)];
	const words = tokens.map(([word]) => word);
	const specifiers = new Set(words);
	if (isPointerDeclarator(bare, outlined, nameEnd)) {
		const [name = '', owner] = (pointerName(bare, nameEnd) ?? '').split('::').reverse();
		return {name, owner, templateArguments: '', specifiers};
	}

	let first = words.length - 1;
	while (first >= 2 && words[first - 1] === '::') first -= 2;
	const start = tokens[first]?.index ?? 0;
	const lists = Array.from(outlined.slice(start, nameEnd).matchAll(/<\s*>/g), ({0: list, index}) =>
		text.slice(start + index + 1, start + index + list.length - 1),
	);
	return {
		name: words.at(-1) ?? '',
		owner: words.at(-2) === '::' ? words.at(-3) : undefined,
		templateArguments: compact(lists.join(', ')),
		specifiers,
	};
}

function kindOf(shape: Shape, nameEnd: number, headEnd: number): Shape['kind'] {
	const {bare, outlined, specifiers} = shape;
	if (/^(?:;$|static_assert\s*\(\s*true\s*[,)])/.test(bare)) return 'filler';
	if (!/\w/.test(bare) || bare.endsWith('{') || repeatable.test(outlined)) return 'other';
	if (shape.isTemplate || specifiers.has('typedef')) return 'other';
	if (/^(?:asm|__asm__)\b/.test(bare)) return 'assembly';
	if (!shape.isSpecialisation && /^\s*template\b/.test(outlined)) return 'instantiation';

	const rest = outlined.slice(headEnd).trim();
	if (hasParameters(shape, nameEnd)) return kindWithParameters(shape, nameEnd, rest);
	if (outlined[nameEnd] === '(' && rest.startsWith('{')) return 'function';
	if (isTypeOnly(outlined)) return 'other';
	const isOnlyDeclared = rest === ';' && (specifiers.has('extern') || shape.isSpecialisation);
	return isOnlyDeclared ? 'prototype' : 'variable';
}

const startOfExpression = /(?:^|,)\s*(?:[\d"&*{!-]|\[|(?:true|false|nullptr|new)\b)/;

/** In `Registrar registrar(name, 3);` the brackets hold values, and not parameters. */
function hasArguments({bare, outlined}: Shape, nameEnd: number): boolean {
	const inside = bare.slice(nameEnd + 1, outlined.indexOf(')', nameEnd));
	return startOfExpression.test(outline(inside));
}

function kindWithParameters(shape: Shape, nameEnd: number, rest: string): Shape['kind'] {
	if (/^=\s*delete\b/.test(rest)) return 'other';
	if (rest !== ';') return 'function';
	// A member function cannot be declared again outside its class, so that is an initialiser too.
	const isMember = shape.owner !== undefined && !shape.isSpecialisation;
	return isMember || hasArguments(shape, nameEnd) ? 'variable' : 'prototype';
}

function isTypeOnly(outlined: string): boolean {
	const brace = outlined.indexOf('{');
	const head = brace < 0 ? outlined : outlined.slice(0, brace);
	if (!isTypeHead(head)) return false;
	// In `struct Point origin;` there is one name too many.
	const names = head
		.replace(/(?<!:):(?!:)[\s\S]*/, '')
		.match(/\b(?!(?:template|struct|class|union|enum|final)\b)\w+\b(?!\s*(?:<\s*>\s*)?::)/g);
	if (names && names.length > 1) return false;
	return brace < 0 || /^\{\s*\}\s*;?$/.test(outlined.slice(brace));
}

const inlineWords = [
	'inline',
	'__inline',
	'__inline__',
	'__forceinline__',
	'constexpr',
	'consteval',
];

export const isInline = ({specifiers}: Shape): boolean =>
	inlineWords.some(word => specifiers.has(word));

const attributeList = /\b__attribute(?:__)?\s*\(\((?:[^()]|\([^()]*\))*\)\)|\[\[[^\]]*\]\]/g;

/** Either as the preprocessor leaves it, or in the form `__name__` in which it is written. */
export function hasAttribute({head}: Shape, name: string): boolean {
	const words = identifiersIn(head.match(attributeList)?.join(' ') ?? '');
	return words.has(name) || head.includes(`__${name}__`);
}

export const withoutAttributes = (head: string): string => compact(head.replace(attributeList, ''));
