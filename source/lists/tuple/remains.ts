import {groupBy} from '../../support/collections.ts';
import type {Headers} from '../headers.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import {type Definition, type Remains, readDefinition, reduce} from './definitions.ts';

export const existsOnce = ({kind}: Declaration): boolean =>
	kind === 'once' || kind === 'instantiation';

type Situation = {
	/** The functions that call the registrar. */
	owners: ReadonlySet<Declaration>;
	/** Code outside the file's other declarations that a shard compiles. */
	usedText: string;
	headers: Headers;
};

/** What shards keep of a file's definitions. Of one that is not listed, they keep nothing. */
export function findRemains(file: CppFile, situation: Situation): Map<Declaration, Remains> {
	const {owners, headers} = situation;
	const definitions = file.declarations
		.filter(declaration => declaration.kind === 'once' || owners.has(declaration))
		.map(declaration => readDefinition(file, declaration, owners.has(declaration)));
	// Such a function is declared whether or not anything names it.
	const areAllDeclared = definitions.every(({isOwner, isInternal}) => isOwner && !isInternal);
	const needed = areAllDeclared ? new Set<string>() : namesUsedIn(file, situation);

	const remains = new Map<Declaration, Remains>();
	const keep = (definition: Definition, isNeeded: boolean): void => {
		const {declaration} = definition;
		const kept = reduce(definition, isNeeded);
		if (!kept) return;
		remains.set(declaration, kept);
		if (areAllDeclared) return;
		for (const name of identifiersIn(kept.isWhole ? file.text(declaration) : kept.text)) {
			if (name !== declaration.name) needed.add(name);
		}
	};
	for (const definition of definitions) keep(definition, mayBeFoundBy(headers, definition));
	const byName = groupBy(definitions, ({declaration}) => declaration.name);
	for (const name of needed) {
		for (const definition of byName.get(name) ?? []) keep(definition, true);
	}
	return remains;
}

function namesUsedIn(file: CppFile, {owners, usedText}: Situation): Set<string> {
	const names = identifiersIn(usedText);
	for (const declaration of file.declarations) {
		if (existsOnce(declaration) || owners.has(declaration)) continue;
		const words =
			file.bare.slice(declaration.start, declaration.end).match(/\b[A-Za-z_]\w*/g) ?? [];
		// To declare a name is not to use it.
		const declared = words.findIndex(word => word === declaration.name);
		for (const [index, word] of words.entries()) if (index !== declared) names.add(word);
	}
	for (const {keyword, rest} of file.directives) {
		for (const name of identifiersIn(keyword === 'define' ? rest : '')) names.add(name);
	}
	return names;
}

/** A template in a header finds a later function by the types of its arguments. */
function mayBeFoundBy(headers: Headers, definition: Definition): boolean {
	const {declaration, head, specifiers, isInternal, isOwner, isQualified} = definition;
	const {name, bodyStart} = declaration;
	const isFunction = bodyStart !== undefined;
	const staysOnlyIfNeeded = isFunction ? isInternal : head[specifiers.length] === '(';
	if (isOwner || !staysOnlyIfNeeded) return false;
	if (name === undefined || isQualified || /\boperator\b/.test(head)) return isFunction;
	const word = new RegExp(String.raw`\b${name}\b`);
	return headers.mentioning(name).some(header => word.test(headers.tree.text(header)));
}
