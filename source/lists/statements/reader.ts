import {findDefinition} from '../macros.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, isInUnnamedNamespace} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';
import type {Markers} from './markers.ts';

/** The project already repeats everything outside its markers, so that needs no check. */
export function markedStatements(file: CppFile, {begin, end}: Markers): Declaration[] {
	const isMarked = (offset: number): boolean =>
		file.lineAt(offset) > begin && file.lineAt(offset) < end;
	const statements = file.declarations.filter(({start}) => isMarked(start));
	const other = statements.find(({kind}) => kind !== 'macro' && kind !== 'instantiation');
	if (other)
		throw file.notUnderstood(other.start, 'only instantiations can move between the markers');
	const directive = file.directives.find(
		({start, keyword}) => isMarked(start) && !/^(?:if|el|endif)/.test(keyword),
	);
	if (directive)
		throw file.notUnderstood(directive.start, `#${directive.keyword} between the markers`);
	return statements;
}

/** The instantiations that end a file in which everything else may be repeated. Empty for any other file. */
export function trailingStatements(file: CppFile, context: ReadContext): Declaration[] {
	const {declarations} = file;
	const statements = declarations.slice(
		declarations.findLastIndex(({kind}) => kind === 'shared') + 1,
	);
	const isRepeatable = (declaration: Declaration): boolean =>
		declaration.kind === 'shared' && !isInUnnamedNamespace(declaration);
	const isInstantiation = ({kind, name}: Declaration): boolean =>
		kind === 'instantiation' ||
		(kind === 'macro' && instantiates(file.path, name ?? '', context, new Set()));
	const includesDefinitions = file.directives.some(
		({keyword, rest}) => keyword === 'include' && /\.(?:c|cc|cpp|cxx|cu|hip|inc)[">]/.test(rest),
	);
	const [first] = statements;
	const isPure =
		first !== undefined &&
		statements.length > 1 &&
		!includesDefinitions &&
		declarations.slice(0, -statements.length).every(isRepeatable) &&
		file
			.directivesIn({start: first.start, end: file.code.length})
			.every(({keyword}) => /^(?:if|el|endif)/.test(keyword)) &&
		statements.every(isInstantiation);
	return isPure ? statements : [];
}

/** Whether a macro, or one that it names, holds an explicit instantiation. Macros are never expanded. */
function instantiates(
	file: string,
	macro: string,
	context: ReadContext,
	seen: Set<string>,
): boolean {
	if (seen.has(macro)) return false;
	seen.add(macro);
	const body = findDefinition(file, macro, context) ?? '';
	if (/\b(?<!extern\s)(?<![:.>]\s*)template[\s\\]+\w/.test(body)) return true;
	return [...identifiersIn(body)].some(
		name => /^[A-Z][A-Z\d_]+$/.test(name) && instantiates(file, name, context, seen),
	);
}
