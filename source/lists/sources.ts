import path from 'node:path';
import type {Conventions} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, unique} from '../support/collections.ts';
import {isFile, isInside} from '../support/files.ts';
import {formats, leftoverFormats, mayHoldLists} from './formats.ts';
import {Preprocessor, type RunOptions, readUntilAnswered} from './preprocessor/preprocessor.ts';
import {NotUnderstood} from './scanner/code.ts';
import {skippedFor} from './skipped.ts';
import type {SourceTree} from './source-tree.ts';
import type {FileFormat, Leftover, ReadContext, Skipped, Source} from './types.ts';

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
};

/** What earlier runs have left: expansions, and the files that shards already stand for. */
type Memory = {preprocessor: Preprocessor; swapped: ReadonlySet<string>};

type Reader = Memory & {
	tree: SourceTree;
	conventions: Conventions;
	/** Undefined on a bare source tree. */
	build: CommandIndex | undefined;
};

type CommandIndex = {
	byFile: Map<string, CompileCommand[]>;
	/** Compiles of generated files, by their name without a piece's number. */
	byPieceName: Map<string, CompileCommand[]>;
	isUnity: boolean;
};

/** What became of one file. With neither a source nor a reason, it holds no list. */
type Reading = {file: string; commands: CompileCommand[]; source?: Source; skipped?: Skipped};

export function readSources(
	files: string[],
	tree: SourceTree,
	conventions: Conventions,
	commands: CompileCommand[] | undefined,
	memory: Memory = {preprocessor: new Preprocessor(), swapped: new Set()},
): Sources {
	const reader = {...memory, tree, conventions, build: commands && indexCommands(commands)};
	const candidates = files.filter(file => mayHoldLists(file));
	const isCompiled = (file: string): boolean => reader.build?.byFile.has(file) ?? false;

	// Files that the project splits itself come first, as their pieces are no sources of their own.
	const uncompiled = candidates.filter(file => !isCompiled(file)).map(file => read(file, reader));
	const splitFrom = new Map(
		uncompiled.flatMap(({file, commands: pieces}) => pieces.map(piece => [piece.file, file])),
	);
	const compiled = candidates
		.filter(file => isCompiled(file) && !splitFrom.has(file) && isFile(file))
		.map(file => read(file, reader));
	readLeftovers(compiled, reader);

	const byFile = new Map([...uncompiled, ...compiled].map(reading => [reading.file, reading]));
	const readings = candidates.flatMap(file => byFile.get(file) ?? []);
	return {...sortReadings(readings, reader), pending: memory.preprocessor.pending, splitFrom};
}

export type FullRead = RunOptions & {
	tree: SourceTree;
	conventions: Conventions;
	commands: CompileCommand[];
	/** Where expansions are kept between runs. */
	cacheDirectory: string;
};

/** Reads files that shards stand for, with the preprocessor. `inputs` decide the result. */
export async function readSourcesFully(
	files: string[],
	{tree, conventions, commands, cacheDirectory, ...options}: FullRead,
): Promise<Sources & {inputs: string[]}> {
	const readWith = (earlier?: Preprocessor): Sources & {preprocessor: Preprocessor} => {
		const preprocessor = new Preprocessor(cacheDirectory, earlier);
		const memory = {preprocessor, swapped: new Set(files)};
		return {...readSources(files, tree, conventions, commands, memory), preprocessor};
	};
	const {preprocessor, ...found} = await readUntilAnswered(
		readWith(),
		last => readWith(last.preprocessor),
		options,
	);
	return {...found, inputs: unique([...files, ...tree.filesRead, ...preprocessor.dependencies])};
}

function indexCommands(commands: CompileCommand[]): CommandIndex {
	const generated = commands.filter(({file, flags}) => isInside(flags.directory, file));
	return {
		byFile: groupBy(commands, command => command.file),
		byPieceName: groupBy(generated, ({file}) => path.basename(withoutPieceNumber(file))),
		isUnity: commands.some(({file}) => file.includes('/Unity/unity_')),
	};
}

/** A format that declines a file passes it on. One that cannot understand it has the last word. */
function read(file: string, reader: Reader): Reading {
	const reading: Reading = {file, commands: reader.build?.byFile.get(file) ?? []};
	try {
		const text = reader.tree.text(file);
		for (const format of formats) {
			if (!format.matches(file, text, reader.conventions.registrars)) continue;
			if (reading.commands.length === 0) reading.commands = findPieces(file, format, reader);
			const source = format.read(file, contextOf(reading.commands, reader));
			if (!source) continue;
			const problem = findCompileProblem(reading.commands, reader);
			if (!problem) return {...reading, source};
			return {...reading, skipped: {path: file, file, line: 1, ...problem}};
		}
		return reading;
	} catch (error) {
		if (!(error instanceof NotUnderstood)) throw error;
		return {...reading, skipped: skippedFor(file, error)};
	}
}

const contextOf = (commands: CompileCommand[], reader: Reader): ReadContext => ({
	tree: reader.tree,
	flags: commands[0]?.flags,
	compiledFiles: commands.map(command => command.file),
	commands,
	// No expansion is run for a file that stays whole anyway.
	preprocessor: findCompileProblem(commands, reader) ? new Preprocessor() : reader.preprocessor,
	...reader.conventions,
});

function findCompileProblem(
	commands: CompileCommand[],
	{build}: Reader,
): Pick<Skipped, 'reason' | 'fix'> | undefined {
	if (build?.isUnity && commands.length === 0) {
		const reason = 'it has no compile command of its own, as in a unity build';
		return {reason, fix: 'Turn off UNITY_BUILD for its target.'};
	}
	if (commands.length <= 1) return undefined;
	const targets = unique(commands.map(command => command.target));
	if (targets.length > 1) {
		const reason = `it is compiled in several targets (${targets.join(', ')})`;
		return {reason, fix: 'Compile it once, in an OBJECT library that those targets use.'};
	}
	if (unique(commands.map(command => command.file)).length < commands.length) {
		const reason = 'it is compiled in several configurations';
		return {reason, fix: 'Use the plain Ninja generator.'};
	}
	const haveEqualFlags = unique(commands.map(command => command.flags.text)).length === 1;
	return haveEqualFlags ? undefined : {reason: 'its pieces have different flags'};
}

/** Offers the files that there is nothing to split in to the formats that compare files. */
function readLeftovers(readings: Reading[], reader: Reader): void {
	const open = new Map(readings.map(reading => [reading.file, reading]));
	for (const format of leftoverFormats) {
		const leftovers = [...open.values()].flatMap(reading => asLeftover(reading, reader) ?? []);
		const {sources, skipped} = format.readTogether(leftovers);
		for (const source of sources) {
			const reading = open.get(source.path);
			if (reading) Object.assign(reading, {source, skipped: undefined});
			open.delete(source.path);
		}
		for (const entry of skipped) {
			const reading = open.get(entry.path);
			if (reading && !reading.source) reading.skipped ??= entry;
		}
	}
}

function asLeftover({file, commands, source}: Reading, reader: Reader): Leftover | undefined {
	const [command] = commands;
	if (!command || commands.length > 1) return undefined;
	if (source && (source.instances.length > 1 || source.format.canDropInstances)) return undefined;
	const context = {...contextOf(commands, reader), flags: command.flags};
	return {path: file, target: command.target, context, isSwapped: reader.swapped.has(file)};
}

function sortReadings(
	readings: Reading[],
	{build}: Reader,
): Pick<Sources, 'sources' | 'skipped' | 'unbuilt'> {
	const sources: BuiltSource[] = [];
	const skipped: Skipped[] = [];
	const unbuilt: string[] = [];
	for (const reading of readings) {
		if (!reading.source && !reading.skipped) continue;
		if (build && !build.isUnity && reading.commands.length === 0) unbuilt.push(reading.file);
		else if (reading.source) sources.push({...reading.source, commands: reading.commands});
		else if (reading.skipped) skipped.push(reading.skipped);
	}
	return {sources, skipped, unbuilt};
}

/** Where sources share a name, a piece belongs to the one whose path ends most like its own. */
function findPieces(file: string, format: FileFormat, {tree, build}: Reader): CompileCommand[] {
	const name = format.pieceName?.(file, tree.text(file));
	const candidates = name === undefined ? undefined : build?.byPieceName.get(name);
	if (!candidates) return [];
	const namesakes = tree.files.filter(
		other => other !== file && path.basename(other) === path.basename(file),
	);
	if (!candidates.some(({file: piece}) => pieceNumber.test(piece))) return [];
	return candidates.filter(({file: piece}) =>
		namesakes.every(other => sharedTail(other, piece) < sharedTail(file, piece)),
	);
}

function sharedTail(source: string, piece: string): number {
	const pieceParts = withoutPieceNumber(piece).split('/').reverse();
	const sourceParts = source.split('/').reverse();
	return sourceParts.findIndex((part, index) => part !== pieceParts[index]);
}

const pieceNumber = /(?:\.|_shard_)(\d+)(\.[a-z.]+)$/;

export const withoutPieceNumber = (file: string): string => file.replace(pieceNumber, '$2');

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
