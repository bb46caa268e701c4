import {isNamed} from '../objects/names.ts';
import {groupBy} from '../support/collections.ts';
import type {ObjectFacts} from './facts.ts';
import {sharingSources} from './families.ts';
import type {CheckedObject, Finding} from './types.ts';
import type {UnitFacts, Variable} from './unit/facts.ts';

type Use = {key: string; symbol: string; object: ObjectFacts; variable?: Variable};

/** Variables that existed once for each source, and now exist more often or less often. */
export function findSharedState(
	family: ObjectFacts[],
	units: Map<CheckedObject, UnitFacts>,
): Finding[] {
	const variables = [...units.values()].flatMap(unit => unit.variables);
	const constants = [...new Set([...units.values()].flatMap(unit => unit.constants))];
	const written = new Set(variables.filter(({isWritten}) => isWritten).map(({name}) => name));
	const uses = family
		.flatMap(object => [
			...usesInObject(object, variables, constants),
			...usesInText(object, units.get(object)),
		])
		.filter(({variable}) => !variable || written.has(variable.name));
	return [...groupBy(uses, use => use.key).values()].flatMap(([first, ...others]) =>
		judge(first, [...new Set([first, ...others].map(use => use.object))]),
	);
}

function usesInObject(object: ObjectFacts, variables: Variable[], constants: string[]): Use[] {
	const useOf = (symbol: string): Use[] => {
		const variable = variables.find(({name}) => isNamed(symbol, name));
		const isConstant = !variable && constants.some(name => isNamed(symbol, name));
		return isConstant ? [] : [{key: symbol, symbol, object, variable}];
	};

	// A device module holds its variables whether or not a kernel uses them, so the text judges those
	// that it knows.
	const onDevice = object.deviceState.flatMap(useOf).filter(({variable}) => !variable);
	return [...object.state.flatMap(useOf), ...onDevice];
}

/**
 * The optimiser removes a variable that one object only reads, or only writes. Device code is
 * always optimised.
 */
function usesInText(object: ObjectFacts, unit: UnitFacts | undefined): Use[] {
	const {optimization, language} = object.command.flags;
	const isOptimised = optimization !== '-O0' || language !== 'c++';
	return (unit?.variables ?? [])
		.filter(({isReached}) => isReached && isOptimised)
		.map(variable => ({
			key: `${variable.name} ${variable.owner}`,
			symbol: variable.owner ? `${variable.owner}::${variable.name}` : variable.name,
			object,
			variable,
		}));
}

function judge({symbol, variable}: Use, users: ObjectFacts[]): Finding[] {
	const place = variable && {file: variable.file, line: variable.line};
	const subject = (name: string): string =>
		`the ${variable?.isOnDevice ? 'device' : 'file-local'} variable ${name}`;
	const multiplied = (name: string): string =>
		`each shard would get its own copy of ${subject(name)}`;
	const merged = (name: string): string => `files in one shard would share ${subject(name)}`;
	return [
		{objects: sharingSources(users), explain: multiplied},
		{objects: users.filter(({sources}) => sources.length > 1), explain: merged},
	].map(finding => ({...finding, symbol, place}));
}
