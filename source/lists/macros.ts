import {cached} from '../support/collections.ts';
import {type Guards, guardMacros, guardsHold, isDeviceOnlyMacro} from './scanner/conditions.ts';
import type {CppFile} from './scanner/cpp-file.ts';
import type {SourceTree} from './source-tree.ts';
import type {ReadContext} from './types.ts';

const definitionsByTree = new WeakMap<SourceTree, Map<string, Map<string, string>>>();

/** The body of the first `#define` of a name in a file or its headers. */
export function findDefinition(
	file: string,
	name: string,
	{tree, flags}: ReadContext,
): string | undefined {
	const byFile = cached(definitionsByTree, tree, () => new Map());
	for (const header of tree.closure(file, flags?.includeDirectories)) {
		if (!tree.text(header).includes(name)) continue;
		const definition = cached(byFile, header, () => readDefinitions(tree.text(header))).get(name);
		if (definition !== undefined) return definition;
	}
	return undefined;
}

function readDefinitions(text: string): Map<string, string> {
	const definitions = new Map<string, string>();
	for (const [, name, body] of text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\r?\n|.)*)/gm)) {
		if (!definitions.has(name!)) definitions.set(name!, body!.replace(/\/[/*].*/, '').trim());
	}
	return definitions;
}

/** Tells which guards hold for one source. Without flags, a macro that no header defines counts as set. */
export function guardEvaluator(file: string, context: ReadContext): (guards: Guards) => boolean {
	const values = new Map<string, string | undefined>();
	const verdicts = new Map<Guards, boolean>();
	const lookup = (name: string): string | undefined =>
		cached(values, name, () => {
			if (context.flags)
				return context.flags.definitions.get(name) ?? findDefinition(file, name, context);
			return findDefinition(file, name, context) ?? '1';
		});
	return guards =>
		guards.length === 0 || cached(verdicts, guards, () => guardsHold(guards, lookup));
}

/** Guards are repeated at the end of a shard's prologue, so they must mean the same there, in every pass. */
export function assertGuardsMovable(guards: Guards, file: CppFile, offset: number): void {
	for (const name of guardMacros(guards)) {
		if (isDeviceOnlyMacro(name)) {
			throw file.notUnderstood(offset, `${name} differs between the host and device passes`);
		}
	}
}

/** Text is moved to the end of the prologue, so no macro that it names may change after `offset`. */
export function assertMacrosSettled(
	file: CppFile,
	offset: number,
	namesUsed: () => Set<string>,
): void {
	let names: Set<string> | undefined;
	for (const directive of file.directivesIn({start: offset, end: file.code.length})) {
		if (directive.keyword !== 'define' && directive.keyword !== 'undef') continue;
		const name = /^\w*/.exec(directive.rest)![0];
		if ((names ??= namesUsed()).has(name)) {
			throw file.notUnderstood(directive.start, `${name} is changed after a list uses it`);
		}
	}
}
