import type {Conventions} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import {groupBy, unique} from '../support/collections.ts';
import {formats, leftoverFormats} from './formats.ts';
import {type PieceFinder, pieceFinder} from './pieces.ts';
import {Preprocessor} from './preprocessor/preprocessor.ts';
import {NotUnderstood} from './scanner/code.ts';
import {skippedFor} from './skipped.ts';
import type {SourceTree} from './source-tree.ts';
import type {Leftover, ReadContext, Skipped, Source} from './types.ts';

export type ReadOptions = {
	tree: SourceTree;
	conventions: Conventions;
	/** Undefined on a bare source tree. */
	commands: CompileCommand[] | undefined;
	preprocessor: Preprocessor;
	/** The files that the build directory merges already. */
	merged?: ReadonlySet<string>;
	/** The plan is made, so no other file may be merged. */
	keepsPlan?: boolean;
	/** The commands may then show only one of the configurations. */
	isMultiConfig?: boolean;
};

/** What became of one file. With neither a source nor a reason, it holds no list. */
export type Reading = {
	file: string;
	commands: CompileCommand[];
	source?: Source;
	skipped?: Skipped;
	/** A format has let the leftover formats go first. */
	isPostponed?: boolean;
};

/** Gives files to the formats, each with the commands that compile it. */
export class FileReader {
	readonly isUnityBuild: boolean;
	readonly #options: ReadOptions;
	readonly #commandsByFile: Map<string, CompileCommand[]>;
	readonly #findPieces: PieceFinder;

	constructor(options: ReadOptions) {
		const {commands = [], tree} = options;
		this.#options = options;
		this.#commandsByFile = groupBy(commands, command => command.file);
		this.#findPieces = pieceFinder(commands, tree);
		this.isUnityBuild = commands.some(({file}) => file.includes('/Unity/unity_'));
	}

	isCompiled(file: string): boolean {
		return this.#commandsByFile.has(file);
	}

	/** Reads each file alone, then offers those with little to split to the formats that compare. */
	readAll(files: string[]): Reading[] {
		const readings = files.map(file => this.#read(file, {mayPostpone: true}));
		const {sources, skipped} = this.#readLeftovers(readings);
		return readings.map(first => {
			const {file, commands, isPostponed} = first;
			const source = sources.get(file);
			if (source) return {file, commands, source};
			const reading = isPostponed ? this.#read(file, {mayPostpone: false}) : first;
			return reading.source ? reading : {skipped: skipped.get(file), ...reading};
		});
	}

	/** A format that declines a file passes it on. One that cannot understand it does not. */
	#read(file: string, {mayPostpone}: {mayPostpone: boolean}): Reading {
		const {tree, conventions} = this.#options;
		let commands = this.#commandsByFile.get(file) ?? [];
		try {
			const text = tree.text(file);
			for (const format of formats) {
				if (!format.matches(file, text, conventions.registrars)) continue;
				if (mayPostpone && this.#canBeLeftover(file) && format.yieldsToLeftovers?.(text)) {
					return {file, commands, isPostponed: true};
				}
				const pieceName = commands.length === 0 ? format.pieceName?.(file, text) : undefined;
				if (pieceName !== undefined) commands = this.#findPieces(file, pieceName);
				const source = format.read(file, this.#contextOf(commands));
				if (!source) continue;
				const problem = this.#findProblem(commands);
				if (!problem) return {file, commands, source};
				return {file, commands, skipped: {path: file, file, line: 1, ...problem}};
			}
			return {file, commands};
		} catch (error) {
			if (!(error instanceof NotUnderstood)) throw error;
			return {file, commands, skipped: skippedFor(file, error)};
		}
	}

	#contextOf(commands: CompileCommand[]): ReadContext {
		const {tree, conventions, preprocessor} = this.#options;
		return {
			...conventions,
			tree,
			flags: commands[0]?.flags,
			compiledFiles: commands.map(command => command.file),
			commands,
			// Nothing is expanded for a file that stays whole anyway.
			preprocessor: this.#findProblem(commands) ? new Preprocessor() : preprocessor,
		};
	}

	/** Why one set of shards cannot stand for these compiles, if it cannot. */
	#findProblem(commands: CompileCommand[]): Pick<Skipped, 'reason' | 'fix'> | undefined {
		if (this.isUnityBuild && commands.length === 0) {
			const reason = 'it has no compile command of its own, as in a unity build';
			return {reason, fix: 'Turn off UNITY_BUILD for its target.'};
		}
		const targets = unique(commands.map(command => command.target));
		if (targets.length > 1) {
			const reason = `it is compiled in several targets (${targets.join(', ')})`;
			return {reason, fix: 'Give each target a file of its own that includes this one.'};
		}
		const isRepeated = unique(commands.map(command => command.file)).length < commands.length;
		if (isRepeated || this.#options.isMultiConfig) {
			const reason = 'it is compiled in several configurations';
			return {reason, fix: 'Use the plain Ninja generator.'};
		}
		const flags = unique(commands.map(command => command.flags.text));
		return flags.length > 1 ? {reason: 'its pieces have different flags'} : undefined;
	}

	#canBeLeftover(file: string): boolean {
		const {merged, keepsPlan, isMultiConfig} = this.#options;
		if (isMultiConfig || this.#commandsByFile.get(file)?.length !== 1) return false;
		return !keepsPlan || (merged?.has(file) ?? false);
	}

	#readLeftovers(readings: Reading[]): {
		sources: Map<string, Source>;
		skipped: Map<string, Skipped>;
	} {
		const sources = new Map<string, Source>();
		const skipped = new Map<string, Skipped>();
		const leftovers = readings.flatMap(reading => this.#asLeftover(reading) ?? []);
		for (const format of leftovers.length > 0 ? leftoverFormats : []) {
			const found = format.readTogether(leftovers.filter(({path}) => !sources.has(path)));
			for (const source of found.sources) sources.set(source.path, source);
			for (const entry of found.skipped) skipped.set(entry.path, entry);
		}
		return {sources, skipped};
	}

	#asLeftover({file, commands, source, skipped}: Reading): Leftover | undefined {
		const [command] = commands;
		if (!command || !this.#canBeLeftover(file) || skipped?.lacksInclude) return undefined;
		if (source && (source.instances.length > 1 || source.format.canDropInstances)) return undefined;
		return {
			path: file,
			target: command.target,
			context: {...this.#contextOf(commands), flags: command.flags},
			isSwapped: this.#options.merged?.has(file) ?? false,
		};
	}
}
