import * as z from 'zod';
import {groupBy} from '../../support/collections.ts';
import {type Declaration, readDeclarations} from './declarations.ts';
import {type Found, findVariables} from './find.ts';
import {findMentions, isRead} from './mentions.ts';
import {NameGraph, namesOf} from './reach.ts';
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

export function readUnitFacts(text: UnitText, isDevicePass: boolean): UnitFacts {
	const {code} = text;
	const declarations = readDeclarations(code);
	const found = findVariables(code, declarations, isDevicePass);
	const definitions = declarations
		.filter(({head, bodyStart}) => head.kind === 'class' && bodyStart !== undefined)
		.flatMap(definition => namesOf(code, definition).map(name => ({name, definition})));
	const classes = groupBy(definitions, ({name}) => name);
	const isPlain = (entry: Found): boolean => isPlainValue(text, entry, classes);
	const graph = new NameGraph(code, declarations);
	return {
		variables: found
			.filter(({isConstant}) => !isConstant)
			.flatMap(entry => describeVariable(text, entry, declarations, graph)),
		constants: found.filter(entry => entry.isConstant && isPlain(entry)).map(({name}) => name),
	};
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
