import type {Headers} from '../headers.ts';
import {guardsIn, type Macros} from '../macros.ts';
import {compact, type Span} from '../scanner/code.ts';
import {type Guards, guardMacros} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, namespaceOf} from '../scanner/declarations.ts';
import {type Include, parseInclude} from '../source-tree.ts';
import {parseTypeName, type TypeName} from './type-names.ts';

export type Alias = {
	declaration: Declaration;
	name: string;
	templateHead: string;
	target: TypeName;
};

/** What one source can see. */
export type Surroundings = {headers: Headers; macros: Macros; listTypes: string[]};

type Candidate = {file: CppFile; declaration: Declaration; distance: number};

/** The alias that a name stands for, as seen from `scopes`. */
export function findAlias(type: TypeName, scopes: readonly string[], around: Surroundings): Alias {
	const {file, declaration} = chooseCandidate(type, findCandidates(type, scopes, around), around);
	const alias = parseAlias(file, declaration);
	if (!alias) {
		const reason = `${type.name} is not a plain list of types; check its brackets and commas`;
		throw file.notUnderstood(declaration.start, reason);
	}
	const head = {start: declaration.start, end: alias.target.argumentSpan.start};
	if (file.directivesIn(head).length > 0) {
		throw file.notUnderstood(declaration.start, `a directive divides the head of ${type.name}`);
	}
	return alias;
}

const parsed = new WeakMap<Declaration, Alias | undefined>();

export const parseAlias = (file: CppFile, declaration: Declaration): Alias | undefined =>
	parsed.getOrInsertComputed(declaration, () => {
		const {start, headStart, name} = declaration;
		const span = findTarget(file, declaration);
		const target = span && parseTypeName(file, span);
		if (!target || !name) return undefined;
		return {declaration, name, templateHead: compact(file.code.slice(start, headStart)), target};
	});

/** The type that a `using` or a `typedef` names. */
export function findTarget(file: CppFile, {headStart, end, name}: Declaration): Span | undefined {
	const text = file.bare.slice(headStart, end - 1);
	const using = /^\s*using\s+\w+\s*=/.exec(text);
	if (using) return {start: headStart + using[0].length, end: end - 1};
	if (!text.startsWith('typedef') || name === undefined) return undefined;
	return {start: headStart + 'typedef'.length, end: headStart + text.lastIndexOf(name)};
}

function findCandidates(
	type: TypeName,
	scopes: readonly string[],
	{headers}: Surroundings,
): Candidate[] {
	const candidates: Candidate[] = [];
	for (const path of headers.walk()) {
		const file = headers.tree.scanFor(path, type.name);
		if (!file) continue;
		for (const declaration of file.declarationsOf(type.name)) {
			if (file === type.file && declaration.start > type.span.start) continue;
			candidates.push({file, declaration, distance: distanceTo(declaration, type, scopes)});
		}
		if (candidates.some(candidate => isBeyondDoubt(candidate, headers))) break;
	}
	return candidates;
}

/** How many namespaces lookup climbs. One that only a using-directive reaches comes last. */
function distanceTo(declaration: Declaration, type: TypeName, scopes: readonly string[]): number {
	const qualifier = type.qualifier.match(/\w+/g) ?? [];
	const from = type.qualifier.startsWith('::') ? [] : namespaceOf(scopes);
	const home = namespaceOf(declaration.scopes).join('::');
	for (let depth = from.length; depth >= 0; depth--) {
		if ([...from.slice(0, depth), ...qualifier].join('::') === home) return from.length - depth;
	}
	return from.length + 1;
}

const certainHeaders = new WeakMap<Headers, Set<string>>();

/** Most lists are, which spares the search of every other header. */
function isBeyondDoubt({file, declaration, distance}: Candidate, headers: Headers): boolean {
	if (distance > 0 || guardsIn(file, declaration.start).length > 0) return false;
	if (file.path === headers.source) return true;
	return certainHeaders
		.getOrInsertComputed(headers, () => {
			const unguarded = inclusionsIn(headers.source, headers).filter(
				({guards}) => guards.length === 0,
			);
			return new Set(unguarded.map(({path}) => path));
		})
		.has(file.path);
}

function chooseCandidate(type: TypeName, all: Candidate[], around: Surroundings): Candidate {
	const active = all.length > 1 ? keepActive(all, around) : all;
	const [nearest, next] = (active.length > 0 ? active : all).sort(
		(a, b) => a.distance - b.distance,
	);
	if (!nearest) {
		const name = type.qualifier + type.name;
		const reason = `${name} is not a list that this file or its headers define`;
		throw type.file.notUnderstood(type.span.start, reason);
	}
	if (next?.distance === nearest.distance) {
		throw next.file.notUnderstood(next.declaration.start, `${type.name} is defined more than once`);
	}
	return nearest;
}

/** Guards that only the compiler can judge are taken to hold, so rivals under them stay rivals. */
function keepActive(candidates: Candidate[], {headers, macros}: Surroundings): Candidate[] {
	const isBuiltIn = (name: string): boolean =>
		name.startsWith('_') && !headers.flags?.definitions.has(name);
	const mayHold = (guards: Guards): boolean =>
		macros.hold(guards) ||
		guardMacros(guards).some(name => isBuiltIn(name) || macros.dependsOnPass(name));
	const leadsToCandidate = (header: string): boolean =>
		candidates.some(({file}) => headers.reachOf(header).has(file.path));

	const included = new Set([headers.source, ...headers.forced]);
	for (const includer of included) {
		for (const {path, guards} of inclusionsIn(includer, headers)) {
			if (leadsToCandidate(path) && mayHold(guards)) included.add(path);
		}
	}
	return candidates.filter(
		({file, declaration}) => included.has(file.path) && mayHold(guardsIn(file, declaration.start)),
	);
}

export type Inclusion = Include & {path: string; start: number; guards: Guards};

/** The headers that a file includes itself, as far as they can be found. */
export function inclusionsIn(includer: string, {tree, directories}: Headers): Inclusion[] {
	const file = tree.scan(includer);
	return file.directives.flatMap(({keyword, rest, start}) => {
		const include = keyword === 'include' ? parseInclude(rest) : undefined;
		const path = include && tree.resolve(includer, include, directories);
		return path ? [{...include, path, start, guards: guardsIn(file, start)}] : [];
	});
}
