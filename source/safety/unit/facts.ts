import * as z from 'zod';
import {groupBy} from '../../support/collections.ts';
import {type Declaration, headsAround, readDeclarations, readStatement} from './declarations.ts';
import {type Declarator, declaratorsOf} from './declarators.ts';
import {hasAttribute} from './head.ts';
import {findMentions, isRead} from './mentions.ts';
import {isInternal, NameGraph, namesOf} from './reach.ts';
import type {UnitText} from './text.ts';

const variable = z.object({
	name: z.string(),
	/** The function or class that holds it, if any. */
	owner: z.string(),
	file: z.string(),
	line: z.number(),
	isOnDevice: z.boolean(),
	/** Whether any code may change it. */
	isWritten: z.boolean(),
	/** Whether code that this unit compiles may come to it. */
	isReached: z.boolean(),
	/** If not, the names through which other code would. */
	leads: z.array(z.string()),
});

export const unitFacts = z.object({
	/** The variables that can change, and of which each object gets its own copy. */
	variables: z.array(variable),
	/** The names of those whose copies are all alike, although they may be filled in at start-up. */
	constants: z.array(z.string()),
});

export type Variable = z.infer<typeof variable>;
export type UnitFacts = z.infer<typeof unitFacts>;

type Found = Declarator & {
	statement: Declaration;
	/** The declaration at namespace scope that is or holds the statement. */
	holder: Declaration;
	isOnDevice: boolean;
};

type Unit = {code: string; functions: ReadonlySet<string>; isDevicePass: boolean};

export function readUnitFacts(text: UnitText, isDevicePass: boolean): UnitFacts {
	const {code} = text;
	const declarations = readDeclarations(code);
	const definitions = declarations.filter(({bodyStart}) => bodyStart !== undefined);
	const namesIn = (kind: string) =>
		definitions
			.filter(({head}) => head.kind === kind)
			.flatMap(definition => namesOf(code, definition).map(name => ({name, definition})));
	const unit = {code, functions: new Set(namesIn('function').map(({name}) => name)), isDevicePass};
	const found = declarations.flatMap(declaration => [
		...findAtNamespaceScope(unit, declaration),
		...findInside(unit, declaration),
	]);

	const classes = groupBy(namesIn('class'), ({name}) => name);
	const isPlain = (entry: Found): boolean => isPlainValue(text, entry, classes);
	const graph = new NameGraph(code, declarations);
	return {
		variables: found
			.filter(({isConstant}) => !isConstant)
			.flatMap(entry => describeVariable(text, entry, declarations, graph)),
		constants: found.filter(entry => entry.isConstant && isPlain(entry)).map(({name}) => name),
	};
}

const deviceSpaces = 'device|constant|managed';

function findAtNamespaceScope({code, functions}: Unit, declaration: Declaration): Found[] {
	const {head} = declaration;
	const isOnDevice = hasAttribute(head, deviceSpaces) && head.kind !== 'function';
	const isDefinition = !/^extern\b[^=]*$/.test(head.text);
	const isOwn = isInternal(declaration) || isOnDevice || /^[^=(]*\bconst\b/.test(head.text);
	if (!isOwn || !isDefinition || hasAttribute(head, 'shared')) return [];
	return declaratorsOf(code, declaration, functions)
		.filter(({isConstant}) => isConstant || isOnDevice || isInternal(declaration))
		.map(declarator => ({...declarator, statement: declaration, holder: declaration, isOnDevice}));
}

// Statements that declare what outlives them, apart from the many constexpr ones.
const lastingStatement =
	/(?<=[{};:)]\s*(?:(?:const|inline|volatile)\s+)*)\b(?:static|thread_local)\b(?!\s+constexpr\b)/g;

/** Static locals and static members. Those of inline functions and of classes exist once, but not on a device. */
function findInside({code, functions, isDevicePass}: Unit, holder: Declaration): Found[] {
	const {head, bodyStart, end} = holder;
	const isConstantLambda =
		head.kind === 'other' && /^(?!.*\binline\b).*\bconst(?:expr)?\b/.test(head.text);
	const isOwn = isInternal(holder) || isConstantLambda;
	if (bodyStart === undefined || !(isOwn || isDevicePass)) return [];

	return [...code.slice(bodyStart, end).matchAll(lastingStatement)].flatMap(match => {
		const start = startOfSpecifiers(code, bodyStart + match.index);
		const statement = readStatement(code, start);
		const declarators = declaratorsOf(code, statement, functions);
		// Shared memory lasts for one launch. Only the host can write constant memory, and it cannot name a local.
		if (declarators.length === 0 || hasAttribute(statement.head, 'shared|constant')) return [];
		const isOnDevice =
			isDevicePass &&
			headsAround(code, holder, start).some(outer => hasAttribute(outer, 'device|global'));
		if (!isOwn && !isOnDevice) return [];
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

function describeVariable(
	text: UnitText,
	found: Found,
	declarations: Declaration[],
	graph: NameGraph,
): Variable[] {
	const {code} = text;
	const {name, rank, statement, holder, isOnDevice} = found;
	const {file, line, isSystem} = text.placeOf(statement.start);
	// Reserved names in system headers are the toolchain's own. The objects show any that matters.
	if (isSystem && /^_[_A-Z]/.test(name)) return [];

	const isInside = statement !== holder;
	const isMember = isInside && holder.head.kind === 'class';
	const scope = isInside && !isMember ? [holder] : declarations;
	const mentions = findMentions(code, name, statement.end, scope);
	// Another file may set its own copy of a lone number, and hold the same templates as this one.
	const isTable = rank !== undefined && (rank > 0 || isInside || mentions.length === 0);
	const isOnlyRead = isTable && mentions.every(use => isRead(code, use, rank));
	// A member is also named after a dot, and before its declaration.
	const isWritten = isMember || !isOnlyRead || isSetAtRunTime(code, found);
	const leads = graph.namesLeadingTo(isInside ? [holder] : mentions.map(use => use.holder));
	const owner = isInside ? namesOf(code, holder).join('::') : '';
	const reach = leads ? {isReached: false, leads: [name, ...leads]} : {isReached: true, leads: []};
	return [{name, owner, file, line, isOnDevice, isWritten, ...reach}];
}

/** A static local is set when its function first runs, so each copy may get another value. */
function isSetAtRunTime(code: string, {statement, holder}: Found): boolean {
	const initialiser = code.slice(statement.start, statement.end).replace(/^[^=({]*/, '');
	return statement !== holder && /\b(?!true\b|false\b|nullptr\b)[A-Za-z_]/.test(initialiser);
}

const hidesState =
	/\b(?:mutable|new|malloc|calloc|function|any|atomic|make_(?:shared|unique)|\w+_ptr)\b/;

/** A constant can still own memory that changes. */
function isPlainValue(
	text: UnitText,
	found: Found,
	classes: Map<string, Array<{definition: Declaration}>>,
): boolean {
	const textOf = ({start, end}: Declaration): string => text.code.slice(start, end);
	const own = textOf(found.statement);
	if (isSetAtRunTime(text.code, found)) return false;
	const types = (own.match(/\w+/g) ?? [])
		.flatMap(name => classes.get(name) ?? [])
		.map(({definition}) => definition);
	const isOwnType = ({start}: Declaration): boolean => !text.placeOf(start).isSystem;
	return (
		!hidesState.test(own) && !types.some(type => isOwnType(type) && hidesState.test(textOf(type)))
	);
}
