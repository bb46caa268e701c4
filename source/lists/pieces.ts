import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import {groupBy} from '../support/collections.ts';
import {isInside} from '../support/files.ts';
import type {SourceTree} from './source-tree.ts';

/* A project that splits a source itself generates numbered pieces, and compiles those instead. */

const pieceNumber = /(?:\.|_shard_)(\d+)(\.[a-z.]+)$/;

export const withoutPieceNumber = (file: string): string => file.replace(pieceNumber, '$2');

export const isPiece = (file: string, index: number): boolean =>
	pieceNumber.exec(file)?.[1] === String(index);

/** Gives the compiles of a source's pieces, whose name is `name` less their number. */
export type PieceFinder = (source: string, name: string) => CompileCommand[];

export function pieceFinder(commands: CompileCommand[], tree: SourceTree): PieceFinder {
	const generated = commands.filter(({file, flags}) => isInside(flags.directory, file));
	const byName = groupBy(generated, ({file}) => path.basename(withoutPieceNumber(file)));
	return (source, name) => {
		const candidates = byName.get(name);
		if (!candidates?.some(({file}) => pieceNumber.test(file))) return [];
		const namesakes = tree.files.filter(
			other => other !== source && path.basename(other) === path.basename(source),
		);
		// Where sources share a name, a piece belongs to the one whose path ends most like its own.
		return candidates.filter(({file: piece}) =>
			namesakes.every(other => sharedTail(other, piece) < sharedTail(source, piece)),
		);
	};
}

function sharedTail(source: string, piece: string): number {
	const pieceParts = withoutPieceNumber(piece).split('/').reverse();
	const sourceParts = source.split('/').reverse();
	return sourceParts.findIndex((part, index) => part !== pieceParts[index]);
}
