import {type Contents, headOf, isInstantiation} from './contents.ts';
import {type Declaration, hasAttribute, signatureOf} from './declarations.ts';
import {type Headers, mentions} from './headers.ts';
import {findRenameProviso} from './private-names.ts';
import type {Refusal} from './refusal.ts';

/** What a file that is safe by itself needs of the others in its shard. */
export type Claims = {
	words: Set<string>;
	/** Its private names, which are replaced where another file of the shard has the same word. */
	renames: Set<string>;
	/** The names that keep their spelling. */
	names: Map<string, Entity[]>;
	/** The templates that it specializes, and that another file could instantiate instead. */
	specializes: string[];
	/** An instantiation's meaning may rest on names of the file's own. */
	instantiations: Array<{head: string; restsOnFile: boolean}>;
};

/** Without a signature, no other file can declare the same thing. */
export type Entity = {signature: string | undefined; isDefinition: boolean; isInHeaders: boolean};

export type Judging = {
	headers: Headers;
	/** The names to keep apart if that can be done. */
	clashing: ReadonlySet<string>;
	/** Code in sections before this one has headers after it. */
	lastSection: number;
	/** Until the preprocessor has run, what looks like a macro is passed over. */
	isFirstLook: boolean;
};

export function judge(contents: Contents, judging: Judging): Claims | Refusal {
	const {headers, clashing, isFirstLook} = judging;
	const declarations = contents.declarations.filter(
		declaration => !(isFirstLook && looksLikeMacro(declaration)),
	);
	const problem =
		findFileProblem(contents, headers) ??
		declarations.map(declaration => findProblem(declaration, contents, judging)).find(Boolean);
	if (problem) return problem;

	const renames = new Set([...clashing].filter(name => canRename(name, contents, headers)));
	const kept = [...contents.names].filter(([name]) => !renames.has(name));
	const entitiesOf = (own: Declaration[]): Entity[] =>
		own.map(declaration => entityOf(declaration, contents, headers));
	return {
		words: contents.words,
		renames,
		names: new Map(kept.map(([name, own]) => [name, entitiesOf(own)])),
		specializes: declarations
			.filter(declaration => replacesGenericBody(declaration, contents, headers))
			.map(({name}) => name),
		instantiations: declarations.filter(isInstantiation).map(declaration => ({
			head: [...declaration.scope, ...headOf(declaration)].join(' '),
			restsOnFile: headOf(declaration).some(token => contents.names.has(token)),
		})),
	};
}

const looksLikeMacro = ({kind, tokens}: Declaration): boolean =>
	(kind === 'unknown' || kind === 'variable') &&
	(tokens[1] === '(' || tokens.some(token => /^[A-Z][A-Z\d]*_\w+$|^[A-Z]{4,}$/.test(token)));

export function canRename(name: string, contents: Contents, headers: Headers): boolean {
	const proviso = findRenameProviso(contents.names.get(name) ?? [], contents.declarations);
	if (proviso === undefined || headers.macros.has(name)) return false;
	if (proviso === 'undeclared') return !headers.declared.has(name);
	return proviso === 'none' || !mentions(headers, name);
}

function findFileProblem({words, declarations}: Contents, headers: Headers): Refusal | undefined {
	const word = ['__COUNTER__', '__BASE_FILE__', '__TIMESTAMP__'].find(name => words.has(name));
	if (word) return {reason: `${word} would have another value in a shard`, near: [word]};
	if (headers.used.has('__BASE_FILE__'))
		return {reason: 'one of its headers uses __BASE_FILE__', near: ['#', 'include']};

	const firstOther = declarations.findIndex(({kind}) => kind !== 'using');
	const late = declarations.find(({kind}, index) => kind === 'using' && index > firstOther);
	if (!late || firstOther < 0) return undefined;
	return {
		reason: 'this `using` would also apply to the earlier lines of the files merged after it',
		near: late.tokens,
		fix: 'Move it before the first declaration.',
	};
}

function findProblem(
	declaration: Declaration & {section: number},
	contents: Contents,
	{headers, lastSection}: Judging,
): Refusal | undefined {
	const {kind, name, tokens, section} = declaration;
	const refuse = (reason: string, fix?: string): Refusal => ({reason, near: tokens, fix});
	if (tokens[0] === 'extern' && tokens[1] === 'template')
		return refuse('this extern template would keep the files merged with it from instantiating');
	if (kind === 'unknown') return refuse('this declaration could affect the files merged with it');
	if (kind === 'variable' || isDeviceData(declaration))
		return refuse(`the variable ${name} is state of its own`, 'Make it constexpr, or move it.');
	if (hasAttribute(declaration, 'constructor', 'destructor'))
		return refuse(`${name} runs when the program starts or ends, in the order of the files`);
	if (changesHeaders(declaration, contents, headers))
		return refuse(`its headers use ${name}, so the files merged with it could get this one too`);

	const isSeenByHeaders = section < lastSection && kind !== 'function';
	const seen = [...(isSeenByHeaders ? contents.names : [])].find(
		([word, own]) => own.includes(declaration) && mentions(headers, word),
	);
	return seen && refuse(`it declares ${seen[0]} before an #include, and its headers use that name`);
}

const isDeviceData = (declaration: Declaration): boolean =>
	declaration.kind === 'constant' &&
	declaration.isDefinition &&
	hasAttribute(declaration, 'device', 'constant', 'managed', 'shared');

/** Templates are instantiated at the end of a compile, and see what every file has declared. */
function changesHeaders(declaration: Declaration, contents: Contents, headers: Headers): boolean {
	const {kind, name, isQualified, isSpecialization, isTemplate, isDefinition} = declaration;
	const isUsed = headers.used.has(name);
	if (isSpecialization || isQualified) {
		if (isForOwnType(declaration, contents)) return false;
		const givesBody = (isTemplate && !isSpecialization) || isDeviceFunction(declaration);
		return isUsed && (givesBody || replacesGenericBody(declaration, contents, headers));
	}
	if (kind === 'function') return isUsed && !entityOf(declaration, contents, headers).isInHeaders;
	const completes = isDefinition && headers.prototypes.has(signatureOf(declaration));
	return kind === 'type' && isUsed && completes;
}

/** With no generic body, a file that names the specialization can only link to it, as before. */
function replacesGenericBody(
	declaration: Declaration,
	contents: Contents,
	{defined, declared}: Headers,
): boolean {
	const {name, isSpecialization, isQualified} = declaration;
	if (!isSpecialization || isForOwnType(declaration, contents)) return false;
	const mayBeMember = isQualified && !declared.has(name);
	return defined.has(name) || mayBeMember;
}

/** No other file can name what is declared for, or as a member of, a class of this one. */
function isForOwnType(declaration: Declaration, {names}: Contents): boolean {
	const {tokens, nameAt, parameters, headEnd, kind} = declaration;
	const bases = kind === 'type' ? tokens.indexOf(':', nameAt) : -1;
	const end = parameters?.end ?? (bases < 0 ? headEnd : Math.min(bases, headEnd));
	const isOwnType = (token: string): boolean =>
		names.get(token)?.some(own => own.kind === 'type' && own.isDefinition) ?? false;
	return tokens.slice(Math.max(0, nameAt - 2), end).some(isOwnType);
}

/** Its body could be inlined into another file's kernel, which would change the machine code. */
const isDeviceFunction = (declaration: Declaration): boolean =>
	declaration.kind === 'function' &&
	declaration.isDefinition &&
	hasAttribute(declaration, 'device');

function entityOf(declaration: Declaration, {names}: Contents, headers: Headers): Entity {
	const {tokens, parameters, isDefinition, isTemplate, specifiers, scope} = declaration;
	const list = parameters ? tokens.slice(parameters.at, parameters.end) : [];
	const isOwn =
		list.some(token => token === '=' || names.has(token)) ||
		(isTemplate && isDefinition) ||
		specifiers.includes('static') ||
		scope.includes('') ||
		isDeviceFunction(declaration);
	const signature = isOwn ? undefined : signatureOf(declaration);
	const isInHeaders = signature !== undefined && headers.prototypes.has(signature);
	return {signature, isDefinition, isInHeaders};
}
