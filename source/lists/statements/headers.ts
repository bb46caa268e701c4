import {cached} from '../../support/collections.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {SourceTree} from '../source-tree.ts';
import type {ReadContext} from '../types.ts';

/*
What the text of a file's headers suggests. It only decides whether the preprocessor is worth
running, and so errs on the side of yes.
*/

type Facts = {
	macros?: Map<string, string[]>;
	hasCounter?: boolean;
	hasInstantiations?: boolean;
};

/** Only saves time: thousands of files may share the same headers. */
const factsByTree = new WeakMap<SourceTree, Map<string, Facts>>();

function factsOf(tree: SourceTree, file: string): Facts {
	const byFile = cached(factsByTree, tree, () => new Map<string, Facts>());
	return cached(byFile, file, () => ({}));
}

export const searchPath = ({flags}: ReadContext): string[] | undefined =>
	flags &&
	cached(searchPaths, flags, () => [
		...flags.includeDirectories,
		...flags.systemIncludeDirectories,
	]);

/** The tree remembers its searches by the identity of this list. */
const searchPaths = new WeakMap<object, string[]>();

const withHeaders = (file: string, context: ReadContext): string[] => [
	...context.tree.closure([file, ...(context.flags?.forcedIncludes ?? [])], searchPath(context)),
];

export function holdsInstantiations(file: string, tree: SourceTree): boolean {
	const facts = factsOf(tree, file);
	facts.hasInstantiations ??= /^[ \t]*template\s+(?:class|struct|[\w:]+[\s<*&])/m.test(
		tree.text(file),
	);
	return facts.hasInstantiations;
}

export function mayUseCounter(file: string, context: ReadContext): boolean {
	if (context.flags?.text.includes('__COUNTER__')) return true;
	return withHeaders(file, context).some(header => {
		const facts = factsOf(context.tree, header);
		facts.hasCounter ??= context.tree.text(header).includes('__COUNTER__');
		return facts.hasCounter;
	});
}

/** Tells whether a macro statement in this file may expand to an instance. */
export function instanceMacroTest(file: string, context: ReadContext): (code: string) => boolean {
	let tables: Array<Map<string, string[]>> | undefined;
	const bodies = new Map<string, string[]>();
	const bodiesOf = (name: string): string[] =>
		cached(bodies, name, () => {
			tables ??= withHeaders(file, context).map(header => macrosIn(header, context.tree));
			return tables.flatMap(table => table.get(name) ?? []);
		});

	const harmless = new Set<string>();
	return code => {
		if (isNamedForInstances(code)) return true;
		const names = identifiersIn(code);
		for (const name of names) {
			if (harmless.has(name)) continue;
			for (const body of bodiesOf(name)) {
				if (instanceInMacro.test(body)) return true;
				for (const inner of identifiersIn(body)) names.add(inner);
			}
		}
		for (const name of names) harmless.add(name);
		return false;
	};
}

/** Such a macro may paste together the name of another, which no search of the text can follow. */
function isNamedForInstances(code: string): boolean {
	const name = /^\w*/.exec(code)?.[0] ?? '';
	return /instantiat/i.test(name) && !/(?:^|_)test(?:_|$)/i.test(name);
}

const instanceInMacro =
	/\btemplate(?<!(?:extern|[:.>])\s{0,4}template)(?:[\s\\]+\w|[\s\\]*<\s*>(?![\s\\]*(?:struct|class|inline|constexpr)\b)|\s*$)/;

function macrosIn(file: string, tree: SourceTree): Map<string, string[]> {
	const facts = factsOf(tree, file);
	if (facts.macros) return facts.macros;
	facts.macros = new Map();
	const definitions = tree.text(file).matchAll(/#[ \t]*define[ \t]+(\w+)((?:\\\r?\n|.)*)/g);
	for (const [, name = '', body = ''] of definitions) {
		cached(facts.macros, name, () => []).push(body);
	}
	return facts.macros;
}
