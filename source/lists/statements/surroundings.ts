import type {Flags} from '../../model/compile.ts';
import {identifiersIn} from '../scanner/code.ts';
import {type Fragment, hasInclude} from './document.ts';
import {hasAttribute, isInline, type Shape} from './shapes.ts';

/** What the rest of a source and its command mean for one declaration. */
export type Surroundings = {
	isForDevices: boolean;
	/** Inline functions are hidden, except where they are explicitly instantiated. */
	hidesInlines: boolean;
	/** The last fragment that includes a header, which may use any variable before it. */
	lastInclude: number;
	/** Of what this file alone can see, or has declared inline. */
	localNames: Set<string>;
	/** The names that code outside the stand-in mentions. */
	namesInShards: Set<string>;
};

export function findSurroundings(
	shapes: Shape[],
	fragments: Fragment[],
	flags: Flags | undefined,
): Surroundings {
	const localNames = new Set(shapes.filter(declaresLocalName).map(({name}) => name));
	return {
		isForDevices: flags !== undefined && flags.language !== 'c++',
		hidesInlines: flags?.text.includes('-fvisibility-inlines-hidden') ?? false,
		lastInclude: fragments.findLastIndex(hasInclude),
		localNames,
		namesInShards: findNamesInShards(shapes, localNames),
	};
}

function declaresLocalName(shape: Shape): boolean {
	if (shape.kind !== 'prototype' && shape.kind !== 'other') return false;
	if (shape.name === '' || shape.specifiers.has('using') || shape.bare.endsWith('{')) return false;
	const isPrivate = shape.isInUnnamedNamespace || shape.specifiers.has('static');
	return isPrivate || (shape.kind === 'prototype' && isInline(shape));
}

export function isLocal(shape: Shape, localNames: Set<string>): boolean {
	if (shape.isInUnnamedNamespace || shape.specifiers.has('static')) return true;
	return localNames.has(shape.owner ?? shape.name);
}

function findNamesInShards(shapes: Shape[], localNames: Set<string>): Set<string> {
	const variables = shapes.filter(({kind}) => kind === 'variable');
	const others = shapes.filter(({kind}) => kind !== 'variable');
	const names = identifiersIn(others.map(shape => textInShards(shape, localNames)).join('\n'));
	// A variable is used only after its definition, so the last one settles first what it needs.
	for (const variable of variables.reverse()) {
		if (!isInline(variable) && !names.has(variable.name)) continue;
		for (const name of identifiersIn(variable.bare)) names.add(name);
	}
	return names;
}

function textInShards(shape: Shape, localNames: Set<string>): string {
	if (shape.kind !== 'function') return shape.bare;
	const keepsBody =
		shape.isSpecialisation ||
		isInline(shape) ||
		isLocal(shape, localNames) ||
		hasAttribute(shape, 'device');
	// A function does not use itself by having a name.
	return (keepsBody ? shape.bare : shape.head).replace(`${shape.name}(`, '(');
}
