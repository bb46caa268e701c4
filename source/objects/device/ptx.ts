import {stableName} from '../names.ts';

export type PtxKernel = {name: string; code: string};

type Definition = {isKernel: boolean; text: string};

const functionStart = /^(?:\.\w+\s+)*\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)/;
const variableStart = /^(?:\.\w+\s+)*\.(?:global|const|shared)\b[^=;]*?([\w$]+)\s*[[=;]/;
const identifier = /[A-Za-z_$][\w$]*/g;
// The compiler numbers these through the whole file.
const numbered = /^(?:\$L__|\$str|__local_depot|__unnamed_|prototype_)/;

/** Each kernel's text with that of all it uses, apart from its place in the file. */
export function ptxKernels(ptx: string): PtxKernel[] {
	const definitions = readDefinitions(ptx);
	return [...definitions]
		.filter(([, {isKernel}]) => isKernel)
		.map(([name]) => ({name, code: renumber(withDependencies(name, definitions))}));
}

function readDefinitions(ptx: string): Map<string, Definition> {
	const code = ptx.replaceAll(/\/\/.*|^\s*\.(?:loc|file)\s.*|\0/gm, '');
	const definitions = new Map<string, Definition>();
	// Only what lies outside all functions starts with a directive of these kinds in the first
	// column.
	for (const text of code.split(
		/^(?=\.(?:visible|weak|extern|entry|func|global|const|section)\b)/m,
	)) {
		const [, kind, functionName] = functionStart.exec(text) ?? [];
		const name = functionName ?? variableStart.exec(text)?.[1];
		if (name) definitions.set(name, {isKernel: kind === 'entry', text});
	}

	return definitions;
}

function withDependencies(kernel: string, definitions: Map<string, Definition>): string {
	const names = new Set([kernel]);
	let code = '';
	for (const name of names) {
		const text = definitions.get(name)?.text ?? '';
		code += text;
		for (const used of text.match(identifier) ?? []) if (definitions.has(used)) names.add(used);
	}

	return code.replaceAll(/\s+/g, ' ');
}

function renumber(code: string): string {
	const numbers = new Map<string, number>();
	return code.replaceAll(identifier, name =>
		numbered.test(name)
			? `$${numbers.getOrInsertComputed(name, () => numbers.size)}`
			: stableName(name),
	);
}
