import type {Headers} from '../headers.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {SourceTree} from '../source-tree.ts';

/* What the text of a file's headers suggests. It decides only whether to run the preprocessor. */

/** Only saves time, as thousands of files may include the same header. */
const verdictsByTree = new WeakMap<SourceTree, Map<string, boolean>>();

export function holdsInstantiations(file: string, tree: SourceTree): boolean {
	const verdicts = verdictsByTree.getOrInsertComputed(tree, () => new Map<string, boolean>());
	return verdicts.getOrInsertComputed(file, () =>
		/^[ \t]*template\s+[\w:]+[\s<*&]/m.test(tree.text(file)),
	);
}

/** Whether the project, or its command, defines any word of this code as a macro. */
export function namesMacro(code: string, headers: Headers): boolean {
	return [...identifiersIn(code)].some(
		name =>
			name === '__COUNTER__' ||
			headers.flags?.definitions.has(name) ||
			headers.definitionsOf(name).length > 0,
	);
}

/** Tells whether a macro statement may expand to an instance. */
export function instanceMacroTest(headers: Headers): (code: string) => boolean {
	const harmless = new Set<string>();
	return code => {
		if (isNamedForInstances(code)) return true;
		const written = [...identifiersIn(code)];
		const names = new Set(written);
		for (const name of names) {
			// Such a name is the half of another, which `##` makes of it and an argument.
			if (name.endsWith('_') && !written.some(word => name.endsWith(word))) {
				for (const word of written) names.add(name + word);
			}
			for (const {body} of harmless.has(name) ? [] : headers.definitionsOf(name)) {
				if (holdsInstance(body)) return true;
				for (const inner of identifiersIn(body)) names.add(inner);
			}
		}
		if (![...names].some(name => name.endsWith('_'))) for (const name of names) harmless.add(name);
		return false;
	};
}

/** Its definition may lie where the scanner does not look, as in the system's own directories. */
function isNamedForInstances(code: string): boolean {
	const name = /^\w*/.exec(code)?.[0] ?? '';
	return /instantiat/i.test(name) && !/(?:^|_)test(?:_|$)/i.test(name);
}

function holdsInstance(body: string): boolean {
	const own = body.replaceAll(/(?:\bextern|[:.]|->)\s*template\b/g, '');
	const isInstantiation = /\btemplate(?:\s+[\w:]|\s*$)/.test(own);
	return (
		isInstantiation || /\btemplate\s*<\s*>(?!\s*(?:struct|class|inline|constexpr)\b)/.test(own)
	);
}
