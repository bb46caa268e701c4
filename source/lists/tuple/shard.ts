import type {Instance} from '../../model/instance.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {digest} from '../../support/files.ts';
import {shardPreamble} from '../relocate.ts';
import type {Declaration} from '../scanner/declarations.ts';
import type {Call} from './calls.ts';
import {eachRow, helperNamespace, listTools, renderHelpers} from './helpers.ts';
import {OneRowLists} from './one-row.ts';
import {interleave, numberLines, outline, own, type Piece} from './outline.ts';
import {findPasted, type Pasted} from './pasting.ts';
import type {TupleFile} from './reader.ts';

export type TuplePart = {source: TupleFile; instances: Instance[]};

/** A function that makes the compiler build one row of one call. */
type Use = {call: Call; helpers: string; text: string};

/** The sources' common text, in which each holds its rows at the places of its lists and calls. */
export function renderTupleShard(first: TupleFile, parts: TuplePart[]): string {
	const sources = parts.map(({source}) => source);
	const pasted = findPasted(first, sources);
	const lists = new OneRowLists([...sources, ...pasted], first.around.headers.tree.root);
	const uses = parts.map(part => ({source: part.source, uses: renderUses(part, lists)}));
	const headers = new Map(pasted.map(header => [header.start, outlineHeader(header, lists)]));
	const pieces = interleave(
		uses.map(({source, uses: ofSource}) =>
			outlineSource(source, ofSource, lists, source === first ? headers : new Map()),
		),
	);
	const shared = [...headers.values(), pieces].flat().filter(({isOwn}) => !isOwn);
	const headerTexts = new Set([...headers.values()].map(joinPieces));
	const stamp = digest(joinPieces(shared.filter(({text}) => !headerTexts.has(text))));
	return numberLines(
		[
			`// Common text ${stamp}`,
			// The dispatcher has all of the user's code with its comments, so linters judge it there.
			'// NOLINTBEGIN',
			shardPreamble,
			listTools,
			joinPieces(pieces),
			'// NOLINTEND\n',
		].join('\n'),
	);
}

const joinPieces = (pieces: Piece[]): string => pieces.map(({text}) => text).join('\n');

function renderUses({source, instances}: TuplePart, lists: OneRowLists): Use[] {
	return unique(instances.map(({id}) => id)).flatMap(id =>
		(source.origins.get(id) ?? []).map((origin, repeat) => {
			const {call} = origin;
			const helpers = helperNamespace(source, call);
			const name = `shard_tui_use_${id}${repeat > 0 ? `_${repeat}` : ''}`;
			const list = `static_cast<${lists.nameOf(origin)}*>(nullptr)`;
			// Not an explicit instantiation: two spellings of one type would make that an error.
			const body = `${eachRow(helpers, id)}(${call.output}, ${list});`;
			const text = `__attribute__((used)) static void ${name}(${call.parameter}) { ${body} }`;
			return {call, helpers, text};
		}),
	);
}

function outlineSource(
	source: TupleFile,
	uses: Use[],
	lists: OneRowLists,
	headers: Map<number, Piece[]>,
): Piece[] {
	const owners = new Set(source.calls.map(({owner}) => owner));
	const usesByOwner = groupBy(uses, ({call}) => call.owner);
	const usesIn = (declaration: Declaration): Use[] => usesByOwner.get(declaration) ?? [];
	const helpersFor = (declaration: Declaration): string[] =>
		Array.from(
			groupBy(usesIn(declaration), ({helpers}) => helpers),
			([helpers, [{call}]]) => renderHelpers(helpers, call, 'define'),
		);
	return outline(source, {
		removed: source.removed,
		remains: source.remains,
		before: declaration => [...lists.twinsOf(declaration), ...helpersFor(declaration)].map(own),
		inside: declaration => usesIn(declaration).map(({call, text}) => ({start: call.start, text})),
		isOwn: declaration => owners.has(declaration),
		replace({start}) {
			const header = headers.get(start);
			return header && joinPieces(header);
		},
	});
}

const outlineHeader = (header: Pasted, lists: OneRowLists): Piece[] =>
	outline(header, {
		removed: header.removed,
		remains: header.remains,
		before: declaration => lists.twinsOf(declaration).map(own),
		inside: () => [],
		isOwn: () => false,
		replace: ({keyword, rest}) => (keyword === 'pragma' && rest === 'once' ? '' : undefined),
	});

/** The first line stands for all common text, so any other line that `current` has is a row's. */
export function coversShard(current: string, wanted: string): boolean {
	const [available, needed] = [linesOf(current), linesOf(wanted)];
	if (available[0] !== needed[0]) return false;
	let position = 0;
	return needed.every(line => {
		position = available.indexOf(line, position) + 1;
		return position > 0;
	});
}

const linesOf = (text: string): string[] =>
	text.split('\n').filter(line => !line.endsWith('__BASE_FILE__'));
