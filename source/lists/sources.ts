import type {CompileCommand} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {unique} from '../support/collections.ts';
import {FileReader, type Reading, type ReadOptions} from './file-reader.ts';
import {mayHoldLists} from './formats.ts';
import {isPiece} from './pieces.ts';
import {Preprocessor, type RunOptions, readUntilAnswered} from './preprocessor/preprocessor.ts';
import type {Skipped, Source} from './types.ts';

export {withoutPieceNumber} from './pieces.ts';

/** A source with the compiles that the project runs for it; none on a bare source tree. */
export type BuiltSource = Source & {commands: CompileCommand[]};

export type Sources = {
	sources: BuiltSource[];
	skipped: Skipped[];
	/** Files with lists that this configuration does not compile. */
	unbuilt: string[];
	/** Files that wait for the preprocessor. What `sources` holds of them is only a first look. */
	pending: string[];
	/** The file that the project split, by each piece that it compiles in that file's place. */
	splitFrom: Map<string, string>;
	/** It holds the questions that this reading has left open. */
	preprocessor: Preprocessor;
};

/** Reads with the scanner, and with the expansions that are known already. It runs no compiler. */
export function readSources(files: string[], options: ReadOptions): Sources {
	const reader = new FileReader(options);
	const candidates = files.filter(file => mayHoldLists(file));

	// Files that the project splits itself come first, as their pieces are no sources of their own.
	const uncompiled = reader.readAll(candidates.filter(file => !reader.isCompiled(file)));
	const splitFrom = new Map(
		uncompiled.flatMap(({file, commands}) => commands.map(piece => [piece.file, file])),
	);
	const compiled = reader.readAll(
		candidates.filter(
			file => reader.isCompiled(file) && !splitFrom.has(file) && options.tree.isFile(file),
		),
	);

	const byFile = new Map([...uncompiled, ...compiled].map(reading => [reading.file, reading]));
	const readings = candidates.flatMap(file => byFile.get(file) ?? []);
	const {commands, preprocessor} = options;
	const sorted = sortReadings(readings, commands !== undefined && !reader.isUnityBuild);
	return {...sorted, pending: preprocessor.pending, splitFrom, preprocessor};
}

export type FullRead = RunOptions &
	Pick<ReadOptions, 'tree' | 'conventions' | 'commands' | 'merged'> & {
		/** Where expansions are kept between runs. */
		cacheDirectory: string;
	};

/** Reads the files that shards stand for, with the preprocessor. `inputs` decide the result. */
export async function readSourcesFully(
	files: string[],
	options: FullRead,
): Promise<Sources & {inputs: string[]}> {
	const read = (earlier?: Sources): Sources => {
		const preprocessor = new Preprocessor(options.cacheDirectory, earlier?.preprocessor);
		return readSources(files, {...options, preprocessor, keepsPlan: true});
	};
	const found = await readUntilAnswered(read(), read, options);
	const inputs = [...files, ...options.tree.filesRead, ...found.preprocessor.dependencies];
	return {...found, inputs: unique(inputs)};
}

function sortReadings(
	readings: Reading[],
	knowsWhatIsCompiled: boolean,
): Pick<Sources, 'sources' | 'skipped' | 'unbuilt'> {
	const sources: BuiltSource[] = [];
	const skipped: Skipped[] = [];
	const unbuilt: string[] = [];
	for (const reading of readings) {
		if (!reading.source && !reading.skipped) continue;
		if (knowsWhatIsCompiled && reading.commands.length === 0) unbuilt.push(reading.file);
		else if (reading.source) sources.push({...reading.source, commands: reading.commands});
		else if (reading.skipped) skipped.push(reading.skipped);
	}
	return {sources, skipped, unbuilt};
}

/** The files that the project compiles for a source, each with its instances. */
export const piecesWithCommands = ({
	pieces,
	instances,
	commands,
}: BuiltSource): Array<{instances: Instance[]; command: CompileCommand | undefined}> =>
	pieces?.map((piece, index) => ({
		instances: piece,
		command: commands.find(({file}) => isPiece(file, index)),
	})) ?? [{instances, command: commands[0]}];
