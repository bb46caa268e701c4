import type {GenericRule} from '../model/choices.ts';
import type {CompileCommand, Flags} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import type {Preprocessor} from './preprocessor/preprocessor.ts';
import type {SourceTree} from './source-tree.ts';

export type RenderContext = {
	/** Where the generated file goes; includes are made relative to it. */
	directory: string;
	/** Ids of instances that the user turned off. */
	dropped: ReadonlySet<string>;
};

/** How a stand-in builds the whole source: by including a file, or as an edited copy of it. */
export type Fallback = {file: string; replacements?: Array<[from: string, to: string]>};

export type GenericChoice = {instances: Instance[]; generic?: Instance; nearest?: Instance};

export type Source = {
	path: string;
	format: Format;
	instances: Instance[];
	/** Sources with the same prologue can share a shard. */
	prologue: string;
	/** Where the project splits this source itself, the instances of each piece. */
	pieces?: Instance[][];
	/** A count that the source itself fixes. */
	shards?: number;
	/** A remainder that is not empty, and so pays for the headers like a shard. */
	standInHasCode?: boolean;
	/** The file that takes the source's place in its target. */
	renderStandIn(context: RenderContext): string;
	/** The text of a shard that holds parts of this source and of others with its prologue. */
	renderShard(parts: ShardPart[], context: RenderContext): string;
	/** The instance that supports every problem in each call, where the format can tell. */
	findGeneric?(rule: GenericRule): GenericChoice[];
	/** The instance's text, with the list's parameters and aliases resolved. */
	spellOut?(instance: Instance): string;
	/** The names of the template parameters that a row gives values to. None where they are unknown. */
	parameterNamesOf?(instance: Instance): string[];
};

export type ShardPart = {source: Source; instances: Instance[]};

export type ReadContext = {
	tree: SourceTree;
	/** Undefined on a bare source tree. */
	flags: Flags | undefined;
	/** The files that the build compiles for this source: itself, or the project's own pieces. */
	compiledFiles: string[];
	/** The compiles of those files. */
	commands: CompileCommand[];
	preprocessor: Preprocessor;
	registrars: string[];
	listTypes: string[];
};

export type Format = {
	name: string;
	/** By default, the stand-in includes the source. */
	fallback?(compiledFiles: string[]): Fallback;
	/**
	 * What takes a source's place in its target. A `dispatcher` calls into the shards, so a lost
	 * instance is a link error and a surplus one is never registered. A `remainder` holds only what
	 * must exist once. With `none`, the shards hold whole files.
	 */
	standIn: 'dispatcher' | 'remainder' | 'none';
	/** Whether an instance can be turned off without leaving a symbol undefined. */
	canDropInstances: boolean;
	/** Rows of one list cost much alike. Statements of one file need not. */
	hasEvenCosts: boolean;
	/** Whether a shard's `current` text builds all that `wanted` does, and so may stay. */
	covers?(current: string, wanted: string): boolean;
	/** How the project's own files can be made to follow a plan. */
	inPlace?: 'modulo' | 'markers';
};

/** A format that is found by looking at source files. */
export type FileFormat = Format & {
	/** A quick look at a file that may hold lists. */
	matches(file: string, text: string, registrars: string[]): boolean;
	/** Undefined where the file holds no list after all. Throws NotUnderstood to leave it whole. */
	read(file: string, context: ReadContext): Source | undefined;
	/** There is little to split in such a file, so it is read only if no leftover format takes it. */
	yieldsToLeftovers?(text: string): boolean;
	/** For a file that the project splits itself: its pieces' name, less their number. */
	pieceName?(file: string, text: string): string | undefined;
};

/** A file that one target compiles once, and in which other formats found little to split. */
export type Leftover = {
	path: string;
	target: string;
	context: ReadContext & {flags: Flags};
	/** It is merged already, and stays so whichever of its siblings are read with it. */
	isSwapped: boolean;
};

/** A format that is tried last, on all the files that are left, since it compares them. */
export type LeftoverFormat = Format & {
	/** A source replaces what another format made of its file. A reason counts where none has one. */
	readTogether(files: Leftover[]): {sources: Source[]; skipped: Skipped[]};
};

/** A source that is left whole. `file` and `line` show the cause, which may lie in a header. */
export type Skipped = {
	path: string;
	file: string;
	line: number;
	reason: string;
	/** The smallest change that would let it be sharded. */
	fix?: string;
	/** It includes a file that does not exist, which the build may generate. */
	lacksInclude?: boolean;
};
