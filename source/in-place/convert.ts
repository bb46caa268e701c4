import path from 'node:path';
import {shardingFunction} from '../lists/modulo/cmake-call.ts';
import {moduloFilter} from '../lists/modulo/format.ts';
import {applyEdits, blankComments, type Edit} from '../lists/scanner/code.ts';
import {CppFile} from '../lists/scanner/cpp-file.ts';
import {namespaceOf} from '../lists/scanner/declarations.ts';
import {parseInclude, type SourceTree} from '../lists/source-tree.ts';
import type {BuiltSource} from '../lists/sources.ts';
import {type Call, findCalls} from '../lists/tuple/calls.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isFile, isInside} from '../support/files.ts';
import {escapeRegExp, lineEndOf} from '../support/text.ts';
import type {Project} from '../workspace/load.ts';
import type {Draft} from './draft.ts';

/** The project's CMake function, with the text of the files that it generates from, and its C++ filter. */
export type Helper = {module: string; templates: string; header: string; filterNamespace: string[]};

export function findHelper(tree: SourceTree): Helper {
	const find = (name: RegExp, content: string): string | undefined =>
		tree.files.find(file => name.test(file) && new RegExp(content).test(tree.text(file)));
	const module = find(/\.cmake$/, String.raw`function\s*\(\s*${shardingFunction}\b`);
	const header = module && find(/\.h(?:pp)?$/, String.raw`using\s+${moduloFilter}\b`);
	if (!module || !header) {
		throw new UserError(
			`This project lacks ${module ? moduloFilter : shardingFunction}, which a converted file needs.`,
			'Use the overlay, which needs neither: shard-tui write',
		);
	}
	const templates = tree.files.filter(
		file =>
			path.dirname(file) === path.dirname(module) &&
			tree.text(module).includes(`/${path.basename(file)}"`),
	);
	const filter = tree.scan(header).declarations.find(({name}) => name === moduloFilter);
	return {
		module,
		header,
		templates: [module, ...templates].map(file => tree.text(file)).join('\n'),
		filterNamespace: namespaceOf(filter?.scopes ?? []),
	};
}

/** Turns a file of tuple lists into a template for the project's own modulo sharding. */
export function convertToModulo(
	draft: Draft,
	project: Project,
	source: BuiltSource,
	shards: number,
	helper: Helper,
): void {
	const {tree, settings} = project;
	const text = draft.read(source.path);
	const file = new CppFile(source.path, blankComments(text));
	const flags = source.commands[0]?.flags;
	const calls = findCalls(
		file,
		{path: source.path, allowsTemplates: false, unwrap: type => type},
		{tree, flags, compiledFiles: [], ...settings.conventions},
	);
	const {owner, parameter, output} = calls[0]!;
	const name = owner.name!.replace(/^add_/, '');
	const template = source.path.replace(/\.\w+$/, '.in');
	const problem =
		findObstacle(file, calls, tree, helper) ??
		(isFile(template)
			? `${path.basename(template)} already exists`
			: /@\w+@/.test(text)
				? 'CMake would replace its @names@'
				: undefined);
	if (problem)
		throw new UserError(
			`${source.path}:${file.lineAt(owner.start)}: cannot convert this file: ${problem}.`,
			'Leave it out of --only, or use the overlay.',
		);

	const newline = lineEndOf(text);
	const home = namespaceOf(owner.scopes);
	const qualifier = helper.filterNamespace.every((part, index) => home[index] === part)
		? ''
		: `::${helper.filterNamespace.join('::')}::`;
	const insert = (start: number, inserted: string): Edit => ({start, end: start, text: inserted});
	const isIncluded = [...tree.closure(source.path, flags?.includeDirectories)].includes(
		helper.header,
	);
	const lastInclude = file.directives.findLast(
		({keyword, guards}) => keyword === 'include' && guards.length === 0,
	);
	const include = `#include "${helper.header.replace(/^.*\/include\//, '')}"${newline}`;
	const head = [
		`using ${name} = ${parameter.replace(new RegExp(String.raw`\s*&\s*${output}$`), '')};`,
		'',
		'template <int Shards, int ShardIndex>',
		`void add_${name}_shard(${name}& ${output})`,
	];
	// The convention takes the function's name for the vector, and a list often has that name already.
	const renames = Array.from(file.bare.matchAll(new RegExp(String.raw`\b${name}\b`, 'g')), match =>
		insert(match.index + name.length, '_list'),
	);
	draft.write(
		template,
		applyEdits(text, [
			...(isIncluded
				? []
				: [insert(lastInclude ? text.indexOf('\n', lastInclude.end - 1) + 1 : 0, include)]),
			{
				start: owner.start,
				end: file.bare.lastIndexOf(')', owner.bodyStart) + 1,
				text: head.join(newline),
			},
			...renames,
			...calls.flatMap(({passed: {span}}) => [
				insert(span.start, `${qualifier}${moduloFilter}<`),
				insert(span.end, ', Shards, ShardIndex>'),
			]),
		]),
	);
	listInCMake(draft, project.root, source.path, {name, shards, module: helper.module});
	draft.write(source.path, null);
}

function findObstacle(
	file: CppFile,
	calls: Call[],
	tree: SourceTree,
	helper: Helper,
): string | undefined {
	const {owner, parameter, output} = calls[0]!;
	if (file.declarations.some(declaration => declaration !== owner && declaration.kind !== 'shared'))
		return 'it defines more than one function';
	const head = file.bare.slice(owner.start, owner.bodyStart).replaceAll(/\s/g, '');
	if (
		!owner.name?.startsWith('add_') ||
		head !== `void${owner.name}(${parameter.replaceAll(/\s/g, '')})` ||
		!head.endsWith(`&${output})`)
	)
		return 'its function is not void add_name(Vector& output)';
	const rest = applyEdits(
		file.bare,
		calls.map(call => ({...call, text: ''})),
	).slice(owner.bodyStart, owner.end - file.bare.length || undefined);
	if (/\w/.test(rest.replaceAll(/\belse\b|\bif\s*\((?:[^()]|\([^()]*\))*\)/g, '')))
		return 'every shard would repeat the other statements of its function';
	if (
		file.directives.some(
			({keyword, rest: operand}) =>
				keyword === 'include' && tree.resolveBeside(file.path, parseInclude(operand)!),
		)
	)
		return 'it includes a header that lies beside it';
	if (
		calls.some(({list}) =>
			list.aliases.some(
				({name, target}) => `add_${name}` === owner.name && target.file.path !== file.path,
			),
		)
	)
		return 'a header has a list with the name that the vector needs';
	const generated = unique(
		Array.from(helper.templates.matchAll(/namespace\s+([\w:]+)\s*\{/g)).flatMap(match =>
			match[1]!.split('::'),
		),
	).join('::');
	return generated === namespaceOf(owner.scopes).join('::')
		? undefined
		: `the project's helper generates only into namespace ${generated}`;
}

/** The generated files take the source's place in its list, so the order of the list stays. */
function listInCMake(
	draft: Draft,
	root: string,
	source: string,
	{name, shards, module}: {name: string; shards: number; module: string},
): void {
	for (
		let directory = path.dirname(source);
		isInside(root, `${directory}/`);
		directory = path.dirname(directory)
	) {
		const cmakeLists = path.join(directory, 'CMakeLists.txt');
		const text = draft.read(cmakeLists);
		const code = text.replaceAll(/#.*/g, comment => ' '.repeat(comment.length));
		const relative = displayPath(directory, source);
		const [mention, second] = code.matchAll(
			new RegExp(String.raw`(?<=[\s(])"?${escapeRegExp(relative)}"?(?=[\s)])`, 'g'),
		);
		const command =
			mention && [...code.slice(0, mention.index).matchAll(/^([ \t]*)\w+[ \t]*\(/gm)].at(-1);
		if (second) break;
		if (!mention || !command) continue;
		const isIncluded = new RegExp(
			String.raw`^include\s*\([^)]*${escapeRegExp(path.parse(module).name)}`,
			'm',
		).test(code.slice(0, command.index));
		const lines = [
			...(isIncluded ? [] : [`include(\${PROJECT_SOURCE_DIR}/${displayPath(root, module)})`]),
			`${shardingFunction}(`,
			`  INSTANCES_NAME ${name}`,
			`  TEMPLATE_FILE ${mention[0].replace(/\.\w+(?="?$)/, '.in')}`,
			`  NUM_SHARDS ${shards}`,
			`  SRC_LIST ${name}_sources`,
			'  OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)',
		];
		return draft.write(
			cmakeLists,
			applyEdits(text, [
				{
					start: command.index,
					end: command.index,
					text: lines.map(line => `${command[1]}${line}${lineEndOf(text)}`).join(''),
				},
				{start: mention.index, end: mention.index + mention[0].length, text: `\${${name}_sources}`},
			]),
		);
	}
	throw new UserError(
		`No CMakeLists.txt above ${source} names it exactly once.`,
		'Leave it out of --only, or use the overlay.',
	);
}
