import path from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {groupBy} from '../../support/collections.ts';
import {digest, displayPath} from '../../support/files.ts';
import {compact, identifiersIn} from '../scanner/code.ts';
import {underGuards} from '../scanner/conditions.ts';
import {inScopes} from '../scanner/declarations.ts';
import {type Document, type Fragment, lineOf} from './document.ts';
import type {Block, Piece} from './layout.ts';
import {withoutAttributes} from './shapes.ts';

/** Gives each piece that is an instance its identity. */
export function nameInstances(
	{file, fragments}: Document,
	blocks: Block[],
	root: string,
): Map<Piece, Instance> {
	const source = digest(displayPath(root, file.path), 10);
	const list = path.basename(file.path).replace(/\..*/, '');
	const instances = new Map<Piece, Instance>();
	const repeats = new Map<string, number>();

	for (const block of blocks) {
		const fragment = fragments[block.first];
		if (!fragment) continue;
		const pieces = block.pieces.filter(({role}) => role === 'instance');
		const isListed = pieces.length > 1 || fragment.file !== file || !isStatement(fragment);
		const argumentsOf = argumentsReader(pieces);
		for (const piece of pieces) {
			const isWritten = pieces.length === 1 && block.first === block.last && isStatement(fragment);
			const statement = inPlace(
				fragment,
				isWritten ? compact(fragment.file.text(fragment)) : piece.head,
			);
			// A macro that was defined anew makes the same words another instance.
			const repeat = repeats.get(statement) ?? 0;
			repeats.set(statement, repeat + 1);
			const key = digest(repeat === 0 ? statement : `${statement} ${repeat}`);
			const sharedArguments = isListed ? argumentsOf(piece) : '';
			instances.set(piece, {
				id: source + key,
				// Templates that are listed with the same arguments tend to instantiate the same helpers.
				group: sharedArguments === '' ? key : digest(sharedArguments),
				site: sharedArguments === '' ? source : digest(source + piece.name, 10),
				kernel: piece.name,
				list,
				text: withoutAttributes(piece.head),
				context: '',
				file: fragment.file.path,
				line: lineOf(fragment),
				index: instances.size,
				isActive: true,
				hasListedArguments: sharedArguments !== '',
			});
		}
	}
	return instances;
}

/** A specialisation is known by its head, so that an edit of its body leaves it in its shard. */
const isStatement = ({text}: Fragment): boolean => !text.includes('{');

const inPlace = ({file, start, scopes}: Fragment, statement: string): string =>
	underGuards(file.guardsAt(start), inScopes(scopes, statement));

/** Deduced arguments are told by the words in which a template's instances differ. */
function argumentsReader(pieces: Piece[]): (piece: Piece) => string {
	const byName = groupBy(pieces, ({name}) => name);
	const commonByName = new Map<string, Set<string>>();
	return ({name, head, templateArguments}) => {
		if (templateArguments !== '') return templateArguments;
		const common = commonByName.getOrInsertComputed(name, () =>
			commonWords(byName.get(name) ?? []),
		);
		return [...identifiersIn(head)].filter(word => !common.has(word)).join(', ');
	};
}

function commonWords(pieces: Piece[]): Set<string> {
	const [first = [], ...others] = pieces.map(({head}) => identifiersIn(head));
	return new Set([...first].filter(word => others.every(words => words.has(word))));
}
