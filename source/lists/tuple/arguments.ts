import type {Instance} from '../../model/instance.ts';
import {itemsAt} from '../scanner/brackets.ts';
import {compact} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {findTarget} from './aliases.ts';
import type {Part} from './lists.ts';
import type {TupleFile} from './reader.ts';
import {argumentText} from './type-names.ts';

export type Parameter = {name: string; byDefault: string};

/** The parameters in a `template <...>`. */
export const parseParameters = (templateHead: string): Parameter[] =>
	argumentsIn(templateHead).map(item => {
		const [declared = '', ...rest] = item.split('=');
		return {name: /\b\w+$/.exec(declared.trim())?.[0] ?? '', byDefault: rest.join('=').trim()};
	});

export const argumentsIn = (text: string): string[] =>
	text.includes('<') ? itemsAt(text, text.indexOf('<')) : [];

/** The parameters of the template that a row names. None where it cannot be found. */
export function findParameters({around: {headers}}: TupleFile, kernel: string): Parameter[] {
	for (const path of [headers.source, ...headers.mentioning(kernel)]) {
		const file = headers.tree.scan(path);
		const template = file.declarationsOf(kernel).find(({start, headStart}) => headStart > start);
		if (template)
			return parseParameters(compact(file.bare.slice(template.start, template.headStart)));
	}
	return [];
}

const substitutions = new WeakMap<Part, Map<string, string>>();

/** A row, with its list's parameters and the plain aliases beside its list replaced. */
export function spellOut({file, origins}: TupleFile, {id, text}: Instance): string {
	const part = origins.get(id)?.[0]?.part;
	if (!part) return text;
	const known = substitutions.getOrInsertComputed(part, () => bindParameters(part, file));
	const files = [part.tuple.file, file];
	return replaceNames(text, name =>
		known.getOrInsertComputed(name, () => expandAlias(name, files, 0)),
	);
}

const replaceNames = (text: string, replace: (name: string) => string): string =>
	text.replaceAll(/(?<![\w:])[A-Za-z_]\w*/g, replace);

function bindParameters({steps}: Part, source: CppFile): Map<string, string> {
	let bound = new Map<string, string>();
	for (const {type, alias} of steps) {
		if (!alias) continue;
		const outer = bound;
		const inner = new Map<string, string>();
		const expand = (text: string, scope: Map<string, string>, file: CppFile): string =>
			replaceNames(text, name => scope.get(name) ?? expandAlias(name, [file, ...allFiles], 0));
		const allFiles = [alias.target.file, source];
		const given = argumentsIn(argumentText(type));
		for (const [index, {name, byDefault}] of parseParameters(alias.templateHead).entries()) {
			const argument = given[index];
			const value =
				argument === undefined
					? expand(byDefault, inner, alias.target.file)
					: expand(argument, outer, type.file);
			inner.set(name, value.slice(0, maximumLength));
		}
		bound = inner;
	}
	return bound;
}

const maximumDepth = 3;
const maximumLength = 200;

/** `name` stays in front of what it stands for, since either may be the one that says more. */
function expandAlias(name: string, files: CppFile[], depth: number): string {
	if (depth === maximumDepth) return name;
	for (const file of files) {
		const [declaration, rival] = file.declarationsOf(name);
		if (!declaration) continue;
		const isPlain = !rival && declaration.headStart === declaration.start;
		const target = isPlain ? findTarget(file, declaration) : undefined;
		if (!target || target.end - target.start > maximumLength) return name;
		const expand = (inner: string): string => expandAlias(inner, files, depth + 1);
		return `${name} ${replaceNames(compact(file.text(target)), expand)}`;
	}
	return name;
}
