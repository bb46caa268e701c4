import path from 'node:path';
import type {Conventions} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, unique} from '../support/collections.ts';
import {isInside} from '../support/files.ts';
import {formats, mayHoldLists} from './formats.ts';
import {NotUnderstood} from './scanner/code.ts';
import type {SourceTree} from './source-tree.ts';
import type {Skipped, Source} from './types.ts';

/** A source with the compiles that the project runs for it; none on a bare source tree. */
export type BuiltSource = Source & {commands: CompileCommand[]};

export type Sources = {
	sources: BuiltSource[];
	skipped: Skipped[];
	/** Files with lists that this configuration does not compile. */
	unbuilt: string[];
};

/** The files that the project compiles for a source, each with its instances. */
export const piecesWithCommands = ({
	pieces,
	instances,
	commands,
}: BuiltSource): Array<{instances: Instance[]; command: CompileCommand | undefined}> =>
	pieces?.map((piece, index) => ({
		instances: piece,
		command: commands.find(({file}) => pieceNumber.exec(file)?.[1] === String(index)),
	})) ?? [{instances, command: commands[0]}];

const pieceNumber = /(?:\.|_shard_)(\d+)(\.[a-z.]+)$/;

export const withoutPieceNumber = (file: string): string => file.replace(pieceNumber, '$2');

export function readSources(
	files: string[],
	tree: SourceTree,
	conventions: Conventions,
	commands: CompileCommand[] | undefined,
): Sources {
	const byFile = groupBy(commands ?? [], command => command.file);
	const generated = groupBy(
		commands?.filter(({file, flags}) => isInside(flags.directory, file)) ?? [],
		({file}) => path.basename(withoutPieceNumber(file)),
	);
	const isUnityBuild = commands?.some(({file}) => file.includes('/Unity/unity_'));
	const result: Sources = {sources: [], skipped: [], unbuilt: []};

	const read = (file: string): void => {
		const text = tree.text(file);
		const format = formats.find(candidate => candidate.matches(file, text, conventions.registrars));
		if (!format) return;
		const own =
			byFile.get(file) ??
			piecesOf(file, generated.get(format.pieceName?.(file, text) ?? '') ?? [], tree);
		const compiledFiles = own.map(command => command.file);
		const source = format.read(file, {tree, flags: own[0]?.flags, compiledFiles, ...conventions});
		if (!source) return;
		if (commands && own.length === 0) {
			if (isUnityBuild)
				throw new NotUnderstood(
					file,
					1,
					'it has no compile command of its own, as in a unity build',
				);
			result.unbuilt.push(file);
			return;
		}
		const targets = unique(own.map(command => command.target));
		if (targets.length > 1)
			throw new NotUnderstood(file, 1, `it is compiled in several targets (${targets.join(', ')})`);
		if (unique(compiledFiles).length < own.length)
			throw new NotUnderstood(
				file,
				1,
				'it is compiled in several configurations; use the plain Ninja generator',
			);
		if (unique(own.map(command => command.flags.text)).length > 1)
			throw new NotUnderstood(file, 1, 'its pieces have different flags');
		result.sources.push({...source, commands: own});
	};

	for (const file of files.filter(mayHoldLists)) {
		try {
			read(file);
		} catch (error) {
			if (!(error instanceof NotUnderstood)) throw error;
			if (commands && !byFile.has(file) && !isUnityBuild && !isSplitByProject(file, tree))
				result.unbuilt.push(file);
			else
				result.skipped.push({
					path: file,
					file: error.file,
					line: error.line,
					reason: error.message,
				});
		}
	}
	return result;
}

function isSplitByProject(file: string, tree: SourceTree): boolean {
	return (
		tree.filesRead.includes(file) &&
		formats.some(format => format.pieceName?.(file, tree.text(file)) !== undefined)
	);
}

/** Where sources share a name, a piece belongs to the one whose path ends most like its own. */
function piecesOf(file: string, candidates: CompileCommand[], tree: SourceTree): CompileCommand[] {
	const namesakes =
		candidates.length === 0
			? []
			: tree.files.filter(other => path.basename(other) === path.basename(file));
	if (namesakes.length <= 1) return candidates;
	const sharedTail = (source: string, piece: string): number => {
		const [a, b] = [source, withoutPieceNumber(piece)].map(name => name.split('/').reverse());
		return a!.findIndex((part, index) => part !== b![index]);
	};
	return candidates.filter(({file: piece}) =>
		namesakes.every(other => other === file || sharedTail(other, piece) < sharedTail(file, piece)),
	);
}
