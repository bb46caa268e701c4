import {itemsAt} from '../scanner/brackets.ts';
import {tidy} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, isInUnnamedNamespace} from '../scanner/declarations.ts';
import {blankAttributes, isConstant, specifiersOf} from '../scanner/heads.ts';

/** What a shard has in place of something that the dispatcher defines: all of it, or this text. */
export type Remains = {isWhole: true} | {isWhole: false; text: string};

/** A function or a variable at namespace scope. */
export type Definition = {
	file: CppFile;
	declaration: Declaration;
	/** Without attributes, a function's body or the last semicolon. */
	head: string;
	specifiers: string;
	isOwner: boolean;
	isInternal: boolean;
	/** A qualified name, such as a member's, has been declared before. */
	isQualified: boolean;
	isSpecialization: boolean;
};

export function readDefinition(
	file: CppFile,
	declaration: Declaration,
	isOwner: boolean,
): Definition {
	const {start, headStart, bodyStart, end} = declaration;
	const head = blankAttributes(file.bare.slice(headStart, bodyStart ?? end - 1));
	const specifiers = specifiersOf(head);
	return {
		file,
		declaration,
		head,
		specifiers,
		isOwner,
		isInternal: isInUnnamedNamespace(declaration) || /\bstatic\b/.test(specifiers),
		isQualified: /::\s*(?:~?\w+\s*(?:\[[^\]]*\]\s*)*$|operator\b)/.test(specifiers),
		isSpecialization: headStart > start,
	};
}

/** `isNeeded` says whether a shard may name it. Undefined where only the dispatcher has it. */
export function reduce(definition: Definition, isNeeded: boolean): Remains | undefined {
	const {bodyStart} = definition.declaration;
	if (bodyStart !== undefined) return reduceFunction(definition, bodyStart, isNeeded);
	return isPrototype(definition, isNeeded) ? whole : reduceVariable(definition, isNeeded);
}

const whole: Remains = {isWhole: true};

const declaredAs = (text: string): Remains => ({isWhole: false, text: `${tidy(text)};`});

function refuse({file, declaration: {start, name = 'this definition'}}: Definition): never {
	throw file.notUnderstood(
		start,
		`${name} must exist only once, but shards would need it`,
		'Declare it in a header, and define it in a file of its own.',
	);
}

function reduceFunction(
	definition: Definition,
	bodyStart: number,
	isNeeded: boolean,
): Remains | undefined {
	const {file, declaration, head, specifiers} = definition;
	const signature = {start: declaration.start, end: bodyStart};
	if (definition.isInternal) {
		if (isNeeded && definition.isOwner) refuse(definition);
		return isNeeded ? whole : undefined;
	}
	if (definition.isQualified && !definition.isSpecialization) return undefined;
	if (/^\s*\w+\s*\([^()]*\)\s*$/.test(head) || file.directivesIn(signature).length > 0) {
		throw file.notUnderstood(signature.start, 'the preprocessor decides what this function is');
	}
	const isDeduced = /\bauto\s/.test(specifiers) && !head.includes('->');
	if (isNeeded && (isDeduced || /\b__device__\b/.test(head))) refuse(definition);
	return declaredAs(file.text(signature));
}

function reduceVariable(definition: Definition, isNeeded: boolean): Remains | undefined {
	const {file, declaration, specifiers, isQualified} = definition;
	const {start, headStart} = declaration;
	const declarator = file.text({start, end: headStart + specifiers.length});
	if (definition.isSpecialization) return isQualified ? declaredAs(declarator) : refuse(definition);
	if (!isNeeded || isQualified) return undefined;

	const isExtern = /\bextern\b/.test(specifiers);
	// A copy of a constant is as good as the constant. The object check judges its initialiser.
	if (isConstant(specifiers) && !isExtern) return whole;
	const needsDefinition = /\b(?:auto|const|struct|class|union|enum|__\w+__)\b/.test(specifiers);
	if (needsDefinition || definition.isInternal) refuse(definition);
	return declaredAs(isExtern ? declarator : `extern ${declarator}`);
}

const parameterShapes = [
	/^[A-Za-z_:][^"({.]*[>&*]$/,
	/^[A-Za-z_:][^"({.]*[\s>&*]\w+$/,
	/^(?:void|bool|char|int|long|float|double|unsigned)\b[^({]*$/,
];

/**
 * `T name(x);` declares a function or defines a variable, as `x` is a type or a value. Where that
 * is open and the name is needed, it stays, and the object check finds a doubled variable.
 */
function isPrototype({head, specifiers}: Definition, isNeeded: boolean): boolean {
	if (/\boperator\b/.test(specifiers)) return true;
	if (head[specifiers.length] !== '(') return false;
	const items = itemsAt(head, specifiers.length).map(item => item.split('=', 1).join().trim());
	const isParameter = (item: string): boolean => parameterShapes.some(shape => shape.test(item));
	const isName = (item: string): boolean => /^[A-Za-z_:][\w:]*$/.test(item);
	return items.length === 0 || items.some(isParameter) || (isNeeded && items.every(isName));
}
