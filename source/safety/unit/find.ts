import {type Declaration, headsAround, readStatement} from './declarations.ts';
import {type Declarator, declaratorsOf} from './declarators.ts';
import {hasAttribute} from './head.ts';
import {isInternal, namesOf} from './reach.ts';

export type Found = Declarator & {
	statement: Declaration;
	/** The declaration at namespace scope that is or holds the statement. */
	holder: Declaration;
	isOnDevice: boolean;
};

type Unit = {
	code: string;
	functions: ReadonlySet<string>;
	isDevicePass: boolean;
	/** Whether each object gets a copy of its own of what this declares. */
	isPerObject: (declaration: Declaration) => boolean;
};

/** The variables and constants of which each object gets its own copy. */
export function findVariables(
	code: string,
	declarations: Declaration[],
	isDevicePass: boolean,
): Found[] {
	const functions = declarations
		.filter(({head, bodyStart}) => head.kind === 'function' && bodyStart !== undefined)
		.flatMap(definition => namesOf(code, definition));
	const templates = templatesOverLocalTypes(code, declarations);
	const isPerObject = (declaration: Declaration): boolean =>
		isInternal(declaration) ||
		(templates.size > 0 &&
			declaration.head.template === 'template' &&
			namesOf(code, declaration).some(name => templates.has(name)));
	const unit = {code, functions: new Set(functions), isDevicePass, isPerObject};
	return declarations.flatMap(declaration => [
		...findAtNamespaceScope(unit, declaration),
		...findInside(unit, declaration),
	]);
}

const longestArguments = 200;

/** A template's instantiation for a type of an unnamed namespace is as local as that type. */
function templatesOverLocalTypes(code: string, declarations: Declaration[]): Set<string> {
	const local = declarations.filter(
		({head, isInUnnamedNamespace}) => isInUnnamedNamespace && head.kind === 'class',
	);
	const types = local.flatMap(type => namesOf(code, type));
	const [first] = local;
	if (!first || types.length === 0) return new Set();
	const text = code.slice(first.start);
	const uses = [...text.matchAll(new RegExp(String.raw`\b(?:${types.join('|')})\b`, 'g'))];
	return new Set(
		uses.flatMap(({index}) => {
			const before = text.slice(Math.max(0, index - longestArguments), index);
			return (
				before
					.split(/[;{}(]/)
					.at(-1)
					?.match(/\w+(?=\s*<)/g) ?? []
			);
		}),
	);
}

const deviceSpaces = 'device|constant|managed';

function findAtNamespaceScope(
	{code, functions, isPerObject}: Unit,
	declaration: Declaration,
): Found[] {
	const {head} = declaration;
	const isOnDevice = hasAttribute(head, deviceSpaces) && head.kind !== 'function';
	const isDefinition = !/^extern\b[^=]*$/.test(head.text);
	const isOwn = isPerObject(declaration) || isOnDevice || /^[^=(]*\bconst\b/.test(head.text);
	if (!isOwn || !isDefinition || hasAttribute(head, 'shared')) return [];
	return declaratorsOf(code, declaration, functions)
		.filter(({isConstant}) => isConstant || isOnDevice || isPerObject(declaration))
		.map(declarator => ({...declarator, statement: declaration, holder: declaration, isOnDevice}));
}

// Statements that declare what outlives them, apart from the many constexpr ones.
const lastingStatement = /\b(?:static|thread_local)\b(?!\s+constexpr\b)/g;

/**
 * Static locals and static members. Those of inline functions and of classes exist once, but not on
 * a device.
 */
function findInside(
	{code, functions, isDevicePass, isPerObject}: Unit,
	holder: Declaration,
): Found[] {
	const {head, bodyStart, end} = holder;
	const isConstantLambda =
		head.kind === 'other' && /^(?!.*\binline\b).*\bconst(?:expr)?\b/.test(head.text);
	const isOwn = isPerObject(holder) || isConstantLambda;
	if (bodyStart === undefined || !(isOwn || isDevicePass)) return [];

	return [...code.slice(bodyStart, end).matchAll(lastingStatement)].flatMap(match => {
		const start = startOfSpecifiers(code, bodyStart + match.index);
		// The second word of `static thread_local` starts no statement.
		if (/\b(?:static|thread_local|extern)\s*$/.test(code.slice(start - 16, start))) return [];
		const statement = readStatement(code, start);
		const declarators = declaratorsOf(code, statement, functions);
		// Shared memory lasts for one launch. Only the host can write constant memory, and it cannot
		// name a local.
		if (declarators.length === 0 || hasAttribute(statement.head, 'shared|constant')) return [];
		const heads = headsAround(code, holder, start);
		const isOnDevice = isDevicePass && heads.some(outer => hasAttribute(outer, 'device|global'));
		// In a class, parentheses after a name always hold parameters.
		const isMethod =
			heads.at(-1)?.kind === 'class' && /\w \([^*]/.test(statement.head.text.split(' = ')[0] ?? '');
		if (isMethod || (!isOwn && !isOnDevice)) return [];
		return declarators.map(declarator => ({...declarator, statement, holder, isOnDevice}));
	});
}

const specifiersBefore =
	/(?:\b(?:const|constexpr|inline|volatile)\s+|__attribute__\(\(\w+\)\)\s*)*$/;
const lookBack = 80;

function startOfSpecifiers(code: string, offset: number): number {
	const before = code.slice(Math.max(0, offset - lookBack), offset);
	return offset - (specifiersBefore.exec(before)?.[0].length ?? 0);
}
