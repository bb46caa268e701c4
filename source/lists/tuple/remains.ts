import {groupBy} from '../../support/collections.ts';
import type {Headers} from '../headers.ts';
import {itemsAt} from '../scanner/brackets.ts';
import {identifiersIn, tidy} from '../scanner/code.ts';

import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, isInUnnamedNamespace} from '../scanner/declarations.ts';
import {blankAttributes, isConstant, specifiersOf} from '../scanner/heads.ts';

/** What a shard has in place of something that the dispatcher defines: all of it, or this text. */
export type Remains = {isWhole: true} | {isWhole: false; text: string};

const whole: Remains = {isWhole: true};
const declaredAs = (text: string): Remains => ({isWhole: false, text: `${tidy(text)};`});

export const existsOnce = ({kind}: Declaration): boolean =>
	kind === 'once' || kind === 'instantiation';

type Situation = {
	/** The functions that call the registrar. */
	owners: ReadonlySet<Declaration>;
	/** Code outside the file's other declarations that a shard compiles. */
	usedText: string;
	headers: Headers;
};

/** What shards keep of a file's definitions. Of one that is not in the result, they keep nothing. */
export function findRemains(file: CppFile, situation: Situation): Map<Declaration, Remains> {
	const {owners, headers} = situation;
	const definitions = file.declarations.filter(
		declaration => existsOnce(declaration) || owners.has(declaration),
	);
	const remains = new Map<Declaration, Remains>();
	// A plain function that calls the registrar is declared whether or not anything names it.
	const isPlainOwner = (declaration: Declaration): boolean =>
		owners.has(declaration) && !isInternal(file, declaration);
	const needed = definitions.every(isPlainOwner) ? new Set<string>() : namesUsedIn(file, situation);
	const keep = (declaration: Declaration, isNeeded: boolean): void => {
		const kept = reduce(file, declaration, {isNeeded, isOwner: owners.has(declaration)});
		if (!kept) return;
		remains.set(declaration, kept);
		const text = kept.isWhole ? file.text(declaration) : kept.text;
		for (const name of identifiersIn(text)) if (name !== declaration.name) needed.add(name);
	};

	for (const declaration of definitions) {
		const isFoundByHeader = !owners.has(declaration) && mayBeFoundBy(headers, file, declaration);
		keep(declaration, isFoundByHeader);
	}
	const byName = groupBy(definitions, ({name}) => name);
	for (const name of needed)
		for (const declaration of byName.get(name) ?? []) keep(declaration, true);
	return remains;
}

function namesUsedIn(file: CppFile, {owners, usedText}: Situation): Set<string> {
	const repeated = file.declarations
		.filter(declaration => !existsOnce(declaration) && !owners.has(declaration))
		.map(declaration => withoutOwnName(file, declaration));
	const macros = file.directives.filter(({keyword}) => keyword === 'define').map(({rest}) => rest);
	return identifiersIn([usedText, ...repeated, ...macros].join('\n'));
}

/** A list is often named like the function that registers it, and a prototype is no use. */
function withoutOwnName(file: CppFile, {start, end, name}: Declaration): string {
	const text = file.bare.slice(start, end);
	return name === undefined ? text : text.replace(new RegExp(String.raw`\b${name}\b`), '');
}

/** A template in a header finds a later function by the types of its arguments. */
function mayBeFoundBy(headers: Headers, file: CppFile, declaration: Declaration): boolean {
	const head = headOf(file, declaration);
	if (!isInternal(file, declaration) || !head.includes('(')) return false;
	if (declaration.name === undefined || /\boperator\b|::\s*~?\w+\s*\(/.test(head)) {
		return declaration.bodyStart !== undefined;
	}
	const word = new RegExp(String.raw`\b${declaration.name}\b`);
	return (
		declaration.bodyStart !== undefined &&
		headers.mentioning(declaration.name).some(header => word.test(headers.tree.text(header)))
	);
}

const headOf = (file: CppFile, {headStart, bodyStart, end}: Declaration): string =>
	blankAttributes(file.bare.slice(headStart, bodyStart ?? end - 1));

const isInternal = (file: CppFile, declaration: Declaration): boolean =>
	isInUnnamedNamespace(declaration) || /\bstatic\b/.test(specifiersOf(headOf(file, declaration)));

type Role = {isNeeded: boolean; isOwner: boolean};

function reduce(file: CppFile, declaration: Declaration, role: Role): Remains | undefined {
	if (declaration.kind === 'instantiation') return undefined;
	const {start, headStart, bodyStart, name = 'this definition'} = declaration;
	const head = headOf(file, declaration);
	const refuse = (): never => {
		throw file.notUnderstood(
			start,
			`${name} must exist only once, but shards would need it`,
			'Declare it in a header, and define it in a file of its own.',
		);
	};
	if (bodyStart === undefined) return reduceVariable(file, declaration, role.isNeeded, refuse);
	if (isInternal(file, declaration)) {
		if (!role.isNeeded) return undefined;
		return role.isOwner ? refuse() : whole;
	}
	const isSpecialization = headStart > start;
	// A qualified name is declared elsewhere, and a bare one is a macro.
	const isDeclaredElsewhere = /::\s*(?:~?\w+\s*$|operator\b)|^\s*\w+\s*$/.test(specifiersOf(head));
	if (isDeclaredElsewhere && !isSpecialization) return undefined;
	const needsBody =
		/\b__device__\b/.test(head) || (/\bauto\s/.test(specifiersOf(head)) && !head.includes('->'));
	if (needsBody && role.isNeeded) return refuse();
	if (file.directivesIn({start, end: bodyStart}).length > 0) return refuse();
	return declaredAs(file.text({start, end: bodyStart}));
}

function reduceVariable(
	file: CppFile,
	declaration: Declaration,
	isNeeded: boolean,
	refuse: () => never,
): Remains | undefined {
	const {start, headStart} = declaration;
	const head = headOf(file, declaration);
	const specifiers = specifiersOf(head);
	if (isPrototype(head, specifiers)) return whole;
	const declarator = file.text({start, end: headStart + specifiers.length});
	const isMember = /::\s*\w+\s*(?:\[[^\]]*\]\s*)*$/.test(specifiers);
	if (headStart > start) return isMember ? declaredAs(declarator) : refuse();
	if (!isNeeded || isMember) return undefined;
	// A copy of a constant is as good as the constant. The object check judges its initialiser.
	if (isConstant(specifiers) && !/\bextern\b/.test(specifiers)) return whole;
	const needsDefinition = /\b(?:auto|const|struct|class|union|enum|__\w+__)\b/.test(specifiers);
	if (needsDefinition || isInternal(file, declaration)) return refuse();
	return declaredAs(/\bextern\b/.test(specifiers) ? declarator : `extern ${declarator}`);
}

/** `T name(...);` declares a function unless the brackets hold values. */
function isPrototype(head: string, specifiers: string): boolean {
	if (head[specifiers.length] !== '(') return false;
	const isParameter = (item: string): boolean =>
		/^[A-Za-z_:][^"({.]*[>&*]$|^[A-Za-z_:][^"({.]*[\s>&*]\w+$|^(?:void|bool|char|int|long|float|double|unsigned)\b[^({]*$/.test(
			item.split('=', 1)[0]?.trim() ?? '',
		);
	const parameters = itemsAt(head, specifiers.length);
	return parameters.length === 0 || parameters.some(isParameter);
}
