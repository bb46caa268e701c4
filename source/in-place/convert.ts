import {moduloFilter} from '../lists/modulo/format.ts';
import {Preprocessor} from '../lists/preprocessor/preprocessor.ts';
import {applyEdits, blankComments, type Edit} from '../lists/scanner/code.ts';
import {CppFile} from '../lists/scanner/cpp-file.ts';
import {namespaceOf} from '../lists/scanner/declarations.ts';
import type {BuiltSource} from '../lists/sources.ts';
import {type Call, findCalls} from '../lists/tuple/calls.ts';
import {isNonEmpty} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {lineEndOf} from '../support/text.ts';
import type {Project} from '../workspace/load.ts';
import {listShardedSource} from './cmake-lists.ts';
import type {Draft} from './draft.ts';
import type {Helper} from './helper.ts';
import {type Conversion, findObstacle} from './obstacles.ts';

type Checkout = Pick<Project, 'root' | 'tree' | 'settings'>;

/** Turns a file of tuple lists into a template for the project's own modulo sharding. */
export function convertToModulo(
	draft: Draft,
	checkout: Checkout,
	source: BuiltSource,
	shards: number,
	helper: Helper,
): void {
	const conversion = readConversion(draft.read(source.path), checkout, source, helper);
	const {text, calls, template} = conversion;
	const name = vectorName(calls[0]);
	const edits = [
		...includeFilter(conversion, source.commands[0]?.flags.includeDirectories),
		...rewriteHead(conversion, name),
		...renameNamesakes(conversion, name),
		...wrapLists(conversion),
	];
	draft.write(template, applyEdits(text, edits));
	listShardedSource(draft, checkout.root, source.path, {name, shards, module: helper.module});
	draft.write(source.path, null);
}

function readConversion(
	text: string,
	{tree, settings}: Checkout,
	{path, commands}: BuiltSource,
	helper: Helper,
): Conversion {
	const refuse = (line: number, problem: string): UserError =>
		new UserError(
			`${path}:${line}: cannot convert this file: ${problem}.`,
			'Leave it out of --only, or leave out --in-place.',
		);
	const file = new CppFile(path, blankComments(text));
	const context = {
		tree,
		flags: commands[0]?.flags,
		compiledFiles: [],
		commands,
		preprocessor: new Preprocessor(),
		...settings.conventions,
	};
	const calls = findCalls(file, {path, allowsTemplates: false, unwrap: type => type}, context);
	if (!isNonEmpty(calls)) throw refuse(1, 'it no longer calls a registrar');

	const conversion = {text, file, calls, tree, helper, template: path.replace(/\.\w+$/, '.in')};
	const problem = findObstacle(conversion);
	if (problem) throw refuse(file.lineAt(calls[0].owner.start), problem);
	return conversion;
}

/** The convention names the type of the output for the function that fills it. */
const vectorName = ({owner: {name = ''}}: Call): string => name.replace(/^add_/, '');

const insertAt = (start: number, text: string): Edit => ({start, end: start, text});

function includeFilter(conversion: Conversion, directories: string[] | undefined): Edit[] {
	const {text, file, tree, helper} = conversion;
	if ([...tree.closure(file.path, directories)].includes(helper.header)) return [];
	const last = file.directives.findLast(
		({keyword, guards}) => keyword === 'include' && guards.length === 0,
	);
	const offset = last ? text.indexOf('\n', last.end - 1) + 1 : 0;
	const header = helper.header.replace(/^.*\/include\//, '');
	return [insertAt(offset, `#include "${header}"${lineEndOf(text)}`)];
}

/** Comments inside the old head move above the new one. */
function rewriteHead({text, file, calls}: Conversion, name: string): Edit[] {
	const [{owner, parameter, output}] = calls;
	const end = file.bare.lastIndexOf(')', owner.bodyStart) + 1;
	const comments = text.slice(owner.start, end).match(/\/\*[\s\S]*?\*\/|\/\/[^\r\n]*/g) ?? [];
	const vector = parameter.replace(new RegExp(String.raw`\s*&\s*${output}$`), '');
	const lines = [
		...comments,
		`using ${name} = ${vector};`,
		'',
		'template <int Shards, int ShardIndex>',
		`void add_${name}_shard(${name}& ${output})`,
	];
	return [{start: owner.start, end, text: lines.join(lineEndOf(text))}];
}

/** A list often has the name that the vector now needs. */
function renameNamesakes({file}: Conversion, name: string): Edit[] {
	const mentions = file.bare.matchAll(new RegExp(String.raw`\b${name}\b`, 'g'));
	return Array.from(mentions, mention => insertAt(mention.index + name.length, '_list'));
}

function wrapLists({calls, helper: {filterNamespace}}: Conversion): Edit[] {
	const home = namespaceOf(calls[0].owner.scopes);
	const isVisible = filterNamespace.every((part, index) => home[index] === part);
	const qualifier = isVisible ? '' : `::${filterNamespace.join('::')}::`;
	return calls.flatMap(({passed: {span}}) => [
		insertAt(span.start, `${qualifier}${moduloFilter}<`),
		insertAt(span.end, ', Shards, ShardIndex>'),
	]);
}
