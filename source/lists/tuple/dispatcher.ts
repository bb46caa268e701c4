import {groupBy} from '../../support/collections.ts';
import {anchorIncludes, copyWithLines, generatedBanner, silence} from '../relocate.ts';
import {type Edit, insertion} from '../scanner/code.ts';
import {underGuards} from '../scanner/conditions.ts';
import type {Call} from './calls.ts';
import {eachRow, helperNamespace, listTools, renderHelpers, toolsNamespace} from './helpers.ts';
import type {Origin} from './instances.ts';
import type {Part} from './lists.ts';
import type {TupleFile} from './reader.ts';
import type {Row} from './rows.ts';

const quiet = silence(
	['unused-function', 'unused-parameter', 'unused-const-variable'],
	['undefined-func-template', 'unused-template', 'documentation'],
);

const droppedNotice = '#pragma message("shard-tui: some instances of this file are turned off")';

/** The source with its comments and on its own lines, but with calls that lead into the shards. */
export function renderDispatcher(source: TupleFile, dropped: ReadonlySet<string>): string {
	const {file, calls, spelledPath, around} = source;
	const origins = groupBy([...source.origins.values()].flat(), ({call}) => call);
	const byHelpers = groupBy(calls, call => helperNamespace(source, call));
	const edits = Array.from(byHelpers).flatMap(([helpers, users]) => [
		...declareHelpers(helpers, users),
		...users.flatMap(call => [
			...redirect(call, helpers),
			...turnOff(call, origins.get(call) ?? [], dropped),
		]),
	]);
	const includes = anchorIncludes(file, around.headers.tree, spelledPath);
	return [
		generatedBanner,
		'// NOLINTBEGIN',
		quiet,
		...(source.instances.some(({id}) => dropped.has(id)) ? [droppedNotice] : []),
		listTools,
		'// NOLINTEND',
		copyWithLines(file, [...sortByNesting(edits), ...includes], spelledPath),
	].join('\n');
}

/** On the function's own line, so that a comment above it still refers to it. */
const declareHelpers = (helpers: string, calls: Call[]): NestedEdit[] =>
	Array.from(groupBy(calls, ({owner}) => owner).values(), ([call]) => {
		const text = renderHelpers(helpers, call, 'declare').replaceAll(/\n\s*/g, ' ');
		return {...insertion(call.owner.start, `${text} /* NOLINT */ `), order: 0};
	});

/** Several insertions may meet at one offset. The one of lower `order` comes first. */
type NestedEdit = Edit & {order: number};

const sortByNesting = (edits: NestedEdit[]): Edit[] => edits.toSorted((a, b) => a.order - b.order);

const wrap = (
	span: Call['argument'],
	before: string,
	after: string,
	depth: number,
): NestedEdit[] => [
	{...insertion(span.start, before), order: depth},
	{...insertion(span.end, after), order: -depth},
];

function redirect(call: Call, helpers: string): NestedEdit[] {
	const {start, registrar, passed, argument} = call;
	return [
		{start, end: start + registrar.length, text: eachRow(helpers, call.key), order: 0},
		...wrap(passed.span, 'static_cast<', '*>(nullptr)', 1),
		...(call.isJoinedInPlace ? wrap(passed.span, 'decltype(', ')', 4) : []),
		{start: passed.span.end, end: argument.end, text: '', order: 0},
	];
}

/** Rows are blanked before a format's own filter sees them, so the others keep their order. */
function turnOff(call: Call, origins: Origin[], dropped: ReadonlySet<string>): NestedEdit[] {
	const off = origins.filter(({id}) => dropped.has(id));
	if (off.length === 0) return [];
	if (off.length === origins.length)
		return wrap(call.passed.span, `${toolsNamespace}::none<`, '>', 2);

	const offByPart = new Map<Part, Set<Row>>();
	for (const {part, row} of off) offByPart.getOrInsertComputed(part, () => new Set()).add(row);
	const flags = call.list.parts.flatMap(part =>
		part.rows.map(row => {
			const flag = `, ${String(!offByPart.get(part)?.has(row))}`;
			return row.guards.length > 0 ? `\n${underGuards(row.guards, flag)}\n` : flag;
		}),
	);
	return wrap(call.type.span, `${toolsNamespace}::keep<`, `${flags.join('')}>`, 3);
}
