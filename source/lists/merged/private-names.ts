import {type Declaration, hasAttribute} from './declarations.ts';
import {isQualified, isWord} from './tokens.ts';

/**
 * What the headers must lack for every plain use of a name to be shown to mean the file's own:
 * nothing, a namesake in any namespace, or the word altogether.
 */
export type Proviso = 'none' | 'undeclared' | 'unmentioned';

const strictness: Proviso[] = ['none', 'undeclared', 'unmentioned'];

/** These turn the spelling of a function's head into data. */
const selfNaming = /^(?:__func__|__(?:PRETTY_)?FUNCTION__|__builtin_FUNCTION|source_location)$/;
const classKey = /^(?:struct|class|union|enum)$/;

/**
 * Whether a name can be replaced wherever it stands unqualified, with no change to any symbol that
 * leaves the object or names a kernel. `own` are its declarations, among `all` of the file.
 */
export function findRenameProviso(own: Declaration[], all: Declaration[]): Proviso | undefined {
	const [first] = own;
	const isPrivate = (declaration: Declaration): boolean =>
		leavesNoTrace(declaration) && declaration.scope.join() === first?.scope.join();
	if (!first || !own.every(isPrivate)) return undefined;

	const namespaces = new Set(all.flatMap(({scope}) => scope));
	if (namespaces.has(first.name)) return undefined;
	// Any namesake of a function may be an overload.
	let proviso: Proviso = first.kind === 'function' ? 'unmentioned' : 'none';
	let isDeclared = false;
	for (const declaration of all) {
		const {tokens} = declaration;
		for (let at = tokens.indexOf(first.name); at >= 0; at = tokens.indexOf(first.name, at + 1)) {
			if (own.includes(declaration) && at === declaration.nameAt) {
				isDeclared ||= first.kind === 'function' || first.kind === 'type';
			} else if (isQualified(tokens, at)) {
				if (mayNameOwn(tokens, at, namespaces)) return undefined;
			} else {
				const needed = isDeclared ? provisoOfUse(first, declaration, at) : undefined;
				if (!needed) return undefined;
				if (strictness.indexOf(needed) > strictness.indexOf(proviso)) proviso = needed;
			}
		}
		isDeclared ||= declaration === first;
	}
	return proviso;
}

function leavesNoTrace(declaration: Declaration): boolean {
	const {kind, specifiers, scope, tokens, headEnd, isSpecialization} = declaration;
	if (kind === 'alias') return true;
	const isInternal = scope.includes('') || specifiers.includes('static');
	if (kind === 'constant') {
		const isShared = specifiers.includes('inline') || specifiers.includes('extern');
		return !tokens.includes('[') && (isInternal || (!isShared && !declaration.isTemplate));
	}
	if (!isInternal || isSpecialization || hasAttribute(declaration, 'global')) return false;

	// A lambda or a nested type bears this name, and could be a kernel's template argument.
	const isTrace = (token: string, index: number): boolean =>
		selfNaming.test(token) ||
		(index > headEnd && (classKey.test(token) || opensLambda(tokens, index)));
	return !tokens.some(isTrace);
}

function opensLambda(tokens: string[], index: number): boolean {
	const before = tokens[index - 1] ?? '';
	const isSubscript = before === ']' || (isWord(before) && before !== 'return');
	return tokens[index] === '[' && !isSubscript;
}

/** `::name`, `own_namespace::name` and a trailing return type, or `using other::name;`. */
function mayNameOwn(tokens: string[], at: number, namespaces: Set<string>): boolean {
	const [qualifier = '', separator] = tokens.slice(Math.max(0, at - 2), at);
	if (separator === '->') return /^(?:\)|const|noexcept|mutable)$/.test(qualifier);
	if (separator !== '::') return false;
	const isName = isWord(qualifier) && !/^(?:return|typename|const|new)$/.test(qualifier);
	const isGlobal = !isName && qualifier !== '>' && qualifier !== ')';
	const statement = statementBefore(tokens, at);
	const isBroughtIn = statement.includes('using') && !statement.includes('=');
	return isGlobal || isBroughtIn || namespaces.has(qualifier);
}

function statementBefore(tokens: string[], at: number): string[] {
	let start = at;
	while (start > 0 && !';{}'.includes(tokens[start - 1] ?? '')) start--;
	return tokens.slice(start, at);
}

function provisoOfUse(own: Declaration, user: Declaration, at: number): Proviso | undefined {
	const {tokens, headEnd} = user;
	if (own.kind === 'type' && !isQualifier(tokens, at)) return undefined;
	if (at < headEnd && tokens.some(token => selfNaming.test(token))) return undefined;

	const classes = tokens.flatMap((token, index) => classHeadAt(tokens, index, token) ?? []);
	if (classes.length > 0 && !isCertainUse(tokens, at)) return undefined;
	// A class of the headers may have a member of this name.
	if (user.isQualified || classes.some(head => head.hasBases)) return 'unmentioned';
	const seesOthers = user.scope.join() !== own.scope.join() || tokens.includes('namespace');
	return seesOthers ? 'undeclared' : 'none';
}

/** `name::` or `name<arguments>::`, which does not pass the class on as a type. */
function isQualifier(tokens: string[], at: number): boolean {
	let next = at + 1;
	for (let angles = 0; next < tokens.length && (angles > 0 || tokens[next] === '<'); next++) {
		if (tokens[next] === '<') angles++;
		else if (tokens[next] === '>') angles--;
	}
	return tokens[next] === '::';
}

function classHeadAt(tokens: string[], at: number, token: string): {hasBases: boolean} | undefined {
	if (!classKey.test(token)) return undefined;
	const isParameter = tokens[at - 1] === '<' || tokens[at - 1] === ',';
	const body = tokens.indexOf('{', at);
	if (isParameter || body < 0) return undefined;
	return {hasBases: tokens.slice(at, body).includes(':')};
}

/** As opposed to a place where the name could be that of a member being declared. */
function isCertainUse(tokens: string[], at: number): boolean {
	const [before = '', , after = ''] = tokens.slice(at - 1, at + 2);
	if (classKey.test(before)) return false;
	const statement = statementBefore(tokens, at);
	const count = (bracket: string): number => statement.filter(token => token === bracket).length;
	const isArgument = count('<') > count('>');
	const isOperand = /^(?:[=([+\-/%?!]|return)$/.test(before);
	const isCall = after === '(' && /^[{;}]$/.test(before);
	const isType = isWord(after) || /^(?:::|[*&<])$/.test(after);
	return isArgument || isOperand || isCall || isType;
}
