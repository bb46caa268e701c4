import type {Instance} from '../../model/instance.ts';
import {cached, unique} from '../../support/collections.ts';
import {digest} from '../../support/files.ts';
import {assertMacrosSettled, guardEvaluator} from '../macros.ts';
import {assertMovable} from '../relocate.ts';
import {identifiersIn} from '../scanner/code.ts';
import {guardMacros} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {isInUnnamedNamespace, namespaceOf} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';
import {type Call, type CallRules, findCalls} from './calls.ts';
import {argumentText, type Row} from './lists.ts';
import {sourceSkeleton} from './prologue.ts';

export type TupleFile = {
	file: CppFile;
	context: ReadContext;
	calls: Call[];
	instances: Instance[];
	origins: Map<string, {call: Call; row: Row}>;
	prologue: string;
};

export function readTupleFile(
	file: CppFile,
	rules: CallRules,
	context: ReadContext,
): TupleFile | undefined {
	const calls = findCalls(file, rules, context);
	if (calls.length === 0) return undefined;
	assertMovable(file);
	assertRepeatable(file, calls);
	assertNamesSettled(file, calls, context);

	const holds = guardEvaluator(file.path, context);
	const origins: TupleFile['origins'] = new Map();
	const instances = calls.flatMap(call => {
		const {aliases, tuple, rows} = call.list;
		const list = aliases.at(-1)?.name ?? call.owner.name ?? tuple.name;
		const shared = {
			site: call.key,
			list,
			context: aliases.length > 0 ? argumentText(call.type) : '',
		};
		const rowFile = tuple.file === file ? rules.path : tuple.file.path;
		let index = 0;
		return rows.map((row): Instance => {
			const id = `${call.key}${row.key}`;
			const isActive = holds(call.guards) && holds(row.guards);
			origins.set(id, {call, row});
			const {key: group, kernel, text, line} = row;
			return {
				id,
				group,
				kernel,
				text,
				line,
				file: rowFile,
				isActive,
				index: isActive ? index++ : index,
				...shared,
			};
		});
	});
	const prologue = digest(sourceSkeleton({file, calls, context}, context.tree.root));
	return {file, context, calls, instances, origins, prologue};
}

const rowNames = new WeakMap<Row[], Set<string>>();

/** Every name in the text that a shard repeats for these calls. */
function namesUsedBy(calls: Call[]): Set<string> {
	const names = new Set<string>();
	for (const rows of unique(calls.map(call => call.list.rows))) {
		const found = cached(rowNames, rows, () =>
			identifiersIn(rows.map(row => `${row.text} ${row.guards.flat().join()}`).join()),
		);
		for (const name of found) names.add(name);
	}
	for (const call of calls) {
		const heads = call.list.aliases.map(alias =>
			alias.target === call.list.tuple
				? alias.templateHead
				: `${alias.templateHead} ${argumentText(alias.target)}`,
		);
		const text = [
			call.parameter,
			argumentText(call.type),
			...heads,
			...guardMacros(call.guards),
		].join();
		for (const name of identifiersIn(text)) names.add(name);
	}
	return names;
}

/** A shard repeats the file without its definitions, so nothing that it repeats may need them. */
function assertRepeatable(file: CppFile, calls: Call[]): void {
	const owners = new Set(calls.map(call => call.owner));
	const others = file.declarations.filter(declaration => !owners.has(declaration));
	const unnamed = file.declarations.find(isInUnnamedNamespace);
	if (unnamed)
		throw file.notUnderstood(unnamed.start, 'an unnamed namespace cannot be shared between files');
	const hidden = others.find(({kind}) => kind === 'macro' || kind === 'instantiation');
	if (hidden)
		throw file.notUnderstood(
			hidden.start,
			'this statement may define something that must exist only once',
		);

	const definitions = others.filter(({kind}) => kind === 'once');
	if (definitions.length === 0) return;
	const specialization = definitions.find(({start, headStart}) => headStart > start);
	if (specialization)
		throw file.notUnderstood(
			specialization.start,
			'an explicit specialisation must exist only once',
		);
	const repeated = others
		.filter(({kind}) => kind === 'shared')
		.map(declaration => file.text(declaration));
	const names = new Set([...namesUsedBy(calls), ...identifiersIn(repeated.join(' '))]);
	const needed = definitions.find(({name}) => name === undefined || names.has(name));
	if (needed) {
		throw file.notUnderstood(
			needed.start,
			`${needed.name ?? 'this definition'} must exist only once, but shards would need it`,
		);
	}
}

/** Rows move to the end of the file, so every name in them must still mean the same there. */
function assertNamesSettled(file: CppFile, calls: Call[], {tree}: ReadContext): void {
	const firstUse = Math.min(
		...calls.flatMap(call => [
			call.start,
			...call.list.aliases
				.filter(({target}) => target.file === file)
				.map(({declaration}) => declaration.start),
		]),
	);
	const lateInclude = file
		.directivesIn({start: firstUse, end: file.code.length})
		.find(({keyword}) => keyword === 'include');
	if (lateInclude)
		throw file.notUnderstood(lateInclude.start, 'a header is included after the first list');
	assertMacrosSettled(file, firstUse, () => namesUsedBy(calls));
	const firstInclude = file.directives.find(({keyword}) => keyword === 'include');

	for (const call of new Map(calls.map(call => [call.list.rows, call])).values()) {
		const {tuple, aliases} = call.list;
		let names: Set<string> | undefined;
		const namesUsed = (): Set<string> => (names ??= namesUsedBy([call]));
		const isLocal = tuple.file === file;
		if (!isLocal) {
			assertMacrosSettled(tuple.file, tuple.span.start, namesUsed);
			const inclusion = file.directives.find(
				({keyword, rest}) => keyword === 'include' && tuple.file.path.endsWith(rest.slice(1, -1)),
			);
			assertMacrosSettled(file, (inclusion ?? firstInclude)?.end ?? 0, namesUsed);
		}
		const home = namespaceOf(aliases.at(-1)?.declaration.scopes ?? call.owner.scopes).join('::');
		const later = file.declarations.filter(
			({kind, start, scopes}) =>
				kind === 'shared' &&
				(!isLocal || start > tuple.span.end) &&
				namespaceOf(scopes).join('::') === home,
		);
		const earlier = tree
			.scan(tuple.file.path)
			.declarations.filter(({start}) => start <= tuple.span.start);
		const rowsUse = (name: string): boolean =>
			namesUsed().has(name) && rowNames.get(call.list.rows)!.has(name);
		const hiding = later.find(
			({name = ''}) =>
				rowsUse(name) &&
				!earlier.some(
					other => other.name === name && namespaceOf(other.scopes).join('::') === home,
				) &&
				!identifiersIn(aliases.at(-1)?.templateHead ?? '').has(name),
		);
		if (hiding)
			throw file.notUnderstood(
				hiding.start,
				`${hiding.name} is declared after a list that uses that name`,
			);
	}
}
