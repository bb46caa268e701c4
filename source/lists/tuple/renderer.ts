import type {Instance} from '../../model/instance.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {digest} from '../../support/files.ts';
import {
	endOfPrologue,
	generatedBanner,
	relocateIncludes,
	shardPreamble,
	shardText,
	silence,
} from '../relocate.ts';
import {applyEdits, compact, type Edit, tidy} from '../scanner/code.ts';
import {underGuards} from '../scanner/conditions.ts';
import {inScopes} from '../scanner/declarations.ts';
import {tagOf} from '../symbols.ts';
import type {RenderContext} from '../types.ts';
import type {Call} from './calls.ts';
import {argumentText, type Row} from './lists.ts';
import {shardPrologue} from './prologue.ts';
import type {TupleFile} from './reader.ts';

/*
 * A dispatcher is the original file, in which each registrar call becomes a fold over the original list. The fold calls
 * `add<List<Row>, Output>`, which it only declares. A shard defines `add` and names it for the rows that it owns.
 * The fold walks an incomplete `rows<...>`: an overload that failed on the list itself would instantiate every row.
 */

const namespacesOf = (call: Call): string[] =>
	call.owner.scopes.filter(scope => !scope.startsWith('extern'));

/** One name can mean a different registrar in each namespace. */
const helperNamespace = (call: Call): string =>
	`shard_tui_${digest(`${namespacesOf(call).join()} ${call.registrar}`, 6)}`;

/** `add` is hidden, so that a shared library exports nothing new and fails to link if an instance is lost. */
const helpers = (
	call: Call,
	attributes: string,
	body: string,
): string => `namespace ${helperNamespace(call)} {
template <class One, class Output> __attribute__((${attributes}visibility("hidden"))) void add(Output& output)${body}
template <unsigned long long Tag, unsigned Later, class One, class Output> static void step(Output& output) {
  ::${helperNamespace(call)}::add<One, Output>(output);
}
template <class...> struct rows;
template <unsigned long long Tag, template <class...> class List, class Output> static void walk(Output&, rows<>*) {}
template <unsigned long long Tag, template <class...> class List, class Output, class Row, class... Rows>
static void walk(Output& output, rows<Row, Rows...>*) {
  ::${helperNamespace(call)}::step<Tag, sizeof...(Rows), List<Row>>(output);
  ::${helperNamespace(call)}::walk<Tag, List>(output, static_cast<rows<Rows...>*>(nullptr));
}
template <unsigned long long Tag, template <class...> class List, class Output, class... Rows>
static void each(Output& output, List<Rows...>*) {
  ::${helperNamespace(call)}::walk<Tag, List>(output, static_cast<rows<Rows...>*>(nullptr));
}
}`;

const fold = (call: Call, key: string, list: string): string =>
	`::${helperNamespace(call)}::each<${tagOf(key)}ULL>(${call.output}, static_cast<${list}*>(nullptr))`;

/** A list of one row, with the parameters and the namespace of the original, so that its names mean the same. */
function singleRowList(call: Call, row: Row, salt = ''): {definition: string; type: string} {
	const {aliases, tuple} = call.list;
	const suffix = digest(
		[row.key, salt, ...call.guards.flat(), ...aliases.map(({name}) => name)].join(),
		10,
	);
	const rowText = row.guards.length > 0 ? `\n${underGuards(row.guards, row.text)}\n` : row.text;
	let type = `${tuple.qualifier}${tuple.name}<${rowText}>`;
	const definitions: string[] = [];
	for (const [index, alias] of [...aliases.entries()].reverse()) {
		const name = `shard_tui_row_${suffix}_${index}`;
		definitions.push(
			inScopes(alias.declaration.scopes, `${alias.templateHead} using ${name} = ${type};`.trim()),
		);
		const use = aliases[index - 1]?.target ?? call.type;
		type = `${use.qualifier}${name}${argumentText(use)}`;
	}
	return {
		definition: definitions.length > 0 ? underGuards(call.guards, definitions.join('\n')) : '',
		type,
	};
}

/** The registrar is called from the original's namespace, where its name was looked up. */
function addDefinition(call: Call): string {
	const forwarder = `${helperNamespace(call)}_register`;
	const home = namespacesOf(call).map(scope => `::${scope.replace(/^(?:inline )?namespace /, '')}`);
	const forwarding = `template <class One, class Output> static void ${forwarder}(Output& output) { ${call.registrar}(output, One{}); }`;
	const body = ` { ${home.join('')}::${forwarder}<One>(output); }`;
	return `${inScopes(namespacesOf(call), forwarding)}\n${helpers(call, 'used, noinline, ', body)}`;
}

export function renderTupleShard(
	parts: Array<{source: TupleFile; instances: Instance[]}>,
	{directory}: RenderContext,
): string {
	const owned = parts.flatMap(({source, instances}) =>
		instances.map(({id}) => ({id, ...source.origins.get(id)!})),
	);
	const blocks = owned.flatMap(({id, call, row}) => {
		const {definition, type} = singleRowList(call, row);
		// Not an explicit instantiation: two spellings of one type would make that an error.
		const use = `__attribute__((used)) static void shard_tui_use_${id}(${call.parameter}) { ${fold(call, id, type)}; }`;
		return [
			addDefinition(call),
			definition,
			underGuards(call.guards, inScopes(namespacesOf(call), use)),
		];
	});
	const prologue = shardPrologue(
		parts.map(({source}) => source),
		directory,
	);
	return shardText(`${shardPreamble}\n${prologue}`, unique(blocks).filter(Boolean));
}

const dispatcherPreamble = `${generatedBanner}\n${silence(
	['unused-function', 'unused-parameter', 'unused-const-variable', 'implicit-fallthrough'],
	['undefined-func-template', 'unused-template'],
)}`;

export function renderDispatcher(
	{file, calls, context, instances}: TupleFile,
	{directory, dropped}: RenderContext,
): string {
	const reducedSites = new Set(instances.filter(({id}) => dropped.has(id)).map(({site}) => site));
	const keptRows = (call: Call) =>
		call.list.rows
			.filter(row => !dropped.has(call.key + row.key))
			.map(row => singleRowList(call, row, call.key));

	const rewrites = calls.map((call): Edit => {
		if (!reducedSites.has(call.key)) {
			const passed = file.text(call.passed.span);
			return {...call, text: fold(call, call.key, passed.includes('#') ? passed : compact(passed))};
		}
		return {
			...call,
			text: `do { ${keptRows(call)
				.map(({type}) => `${fold(call, call.key, type)}; `)
				.join('')}} while (false)`,
		};
	});
	const reducedCalls = calls.filter(call => reducedSites.has(call.key));
	const rowDefinitions = Array.from(
		groupBy(reducedCalls, call => call.owner),
		([{start, scopes}, owned]): Edit => {
			const definitions = unique(
				owned.flatMap(call => keptRows(call).map(({definition}) => definition)),
			);
			const reopening = scopes.map(scope => `${scope} { `).join('');
			return {
				start,
				end: start,
				text: ['}'.repeat(scopes.length), ...definitions, reopening, ''].join('\n'),
			};
		},
	);
	const body = applyEdits(file.code, [
		...rowDefinitions,
		...rewrites,
		...relocateIncludes(file, context.tree, directory),
	]);
	const notice =
		reducedSites.size > 0
			? ['#pragma message("shard-tui: some instances of this file are turned off")']
			: [];
	return [
		dispatcherPreamble,
		...notice,
		...unique(calls.map(call => helpers(call, '', ';'))),
		tidy(body),
		'',
	].join('\n');
}

export function coversShard(current: string, wanted: string): boolean {
	const [prologue = '', body = ''] = wanted.split(endOfPrologue);
	return (
		current.startsWith(prologue + endOfPrologue) &&
		body.split('\n').every(line => current.includes(line))
	);
}
