import {type Declaration, withEmptyBraces} from './declarations.ts';
import {type Head, readHead} from './head.ts';

/** One of the variables that a declaration defines. */
export type Declarator = {
	name: string;
	isConstant: boolean;
	/**
	 * For numbers and C strings, which only assignment changes: 0, or the dimensions of an array of
	 * them.
	 */
	rank?: number;
};

const notVariable = /^(?:typedef|using|friend|namespace|static_assert|concept)\b|\boperator\b/;
const pointerToFunction = /\((?:\w+ :: )*\* (const )?(\w+)[^)]*\)/;
const lastName = /([A-Za-z_$][\w$]*)(?: \[\])*(?: \(([^)]*)\))?(?: \{ \})?$/;
const keyword =
	/^(?:const|volatile|final|override|int|char|long|short|auto|struct|class|union|enum)$/;

/**
 * `functions` names those that the unit defines: `static T f(x);` declares a function only if it is
 * one of them.
 */
export function declaratorsOf(
	code: string,
	declaration: Declaration,
	functions: ReadonlySet<string>,
): Declarator[] {
	const {head, bodyStart} = declaration;
	if (notVariable.test(head.text) || head.template === 'instantiation') return [];
	if (head.kind === 'function' && bodyStart !== undefined && !pointerToFunction.test(head.text))
		return [];

	const [first = '', ...others] = outlineOf(code, declaration).split(' , ');
	const specifiers = withoutInitialiser(first).replace(/ [*&(].*/, '');
	return [first, ...others].flatMap(part => {
		const declarator = withoutInitialiser(part);
		const pointer = pointerToFunction.exec(declarator);
		const isConstexpr = /\bconstexpr\b/.test(specifiers);
		if (pointer?.[2]) return [{name: pointer[2], isConstant: isConstexpr || Boolean(pointer[1])}];

		const [, name, parameters] = lastName.exec(declarator) ?? [];
		if (!name || keyword.test(name)) return [];
		if (parameters !== undefined && isPrototype(parameters, head, functions.has(name))) return [];
		const bare = declarator.replace(/ \(.*/, '');
		if (bare !== declarator && parameters === undefined) return [];
		const rank = isBuiltIn(specifiers, bare) ? bare.split('[]').length - 1 : undefined;
		return [{name, isConstant: isConstexpr || isConstant(specifiers, bare), rank}];
	});
}

// Unlike `struct point origin{}`.
const definedClass = new RegExp(
	String.raw`\b(?:enum class|struct|class|union|enum)(?: (?:\w+ :: )*\w+)?` +
		String.raw`(?: final)?(?: : [^{]*)?(?: \{ \}|$)`,
);

/** The whole declaration, read like a head. A class that it declares reads as `auto`. */
function outlineOf(code: string, {start, end, head, bodyStart}: Declaration): string {
	const {text} = bodyStart === undefined ? head : readHead(withEmptyBraces(code, start, end - 1));
	return text.replace(definedClass, 'auto');
}

const withoutInitialiser = (part: string): string => part.replace(/ =(?: .*)?$/, '');

const startsWithValue = /^(?:[\d"&{-]|(?:true|false|nullptr|new)\b)/;
const holdsType = [
	/[\w>] \w/,
	/[*&>] ?(?:\||$)/,
	/\b(?:void|int|char|float|double|bool|long|\w+_t)\b/,
	/\. \./,
];

/** Whether parentheses after a name hold parameters, and not the arguments of a constructor. */
function isPrototype(inside: string, head: Head, isDefinedFunction: boolean): boolean {
	if (startsWithValue.test(inside)) return false;
	if (inside === '' || isDefinedFunction || head.template !== 'none') return true;
	return holdsType.some(pattern => pattern.test(inside));
}

const numberType = /\b(?:bool|char|short|int|long|unsigned|float|double|size_t|u?int\d+_t)\b/;

function isBuiltIn(specifiers: string, declarator: string): boolean {
	if (declarator.includes('*')) return /\b(?:const char|char const) \* \w/.test(declarator);
	return numberType.test(specifiers);
}

/** A reference is not state, though what it refers to may be. */
function isConstant(specifiers: string, declarator: string): boolean {
	if (declarator.includes('&')) return true;
	const star = declarator.lastIndexOf('*');
	return /\bconst\b/.test(star < 0 ? specifiers : declarator.slice(star));
}
