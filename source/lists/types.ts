import type {Flags} from '../project/flags.ts';
import type {SourceTree} from './source-tree.ts';

/** One row at one call site, or one statement. Every key is a hash of content, so it survives edits elsewhere. */
export type Instance = {
	/** The site, then the group. Equal for a row repeated in one call: registered twice, built once. */
	id: string;
	/** Instances of one group share most of their template instantiations. */
	group: string;
	/** The call site. */
	site: string;
	/** The template that the row names. */
	kernel: string;
	list: string;
	text: string;
	/** What the call site adds to the row, such as the list's arguments. */
	context: string;
	file: string;
	line: number;
	/** The position among the active rows of its call. */
	index: number;
	/** False where an `#if` removes it from this build. It is still generated, under that `#if`. */
	isActive: boolean;
};

/** A shard's text. A block stands alone, so a file with more blocks still builds the ones wanted. */
export type ShardText = {prologue: string; blocks: string[]};

export type RenderContext = {
	/** Where the generated file goes; includes are made relative to it. */
	directory: string;
	/** Ids of instances that the user turned off. */
	dropped: ReadonlySet<string>;
};

/** How a stand-in builds the whole source without shard-tui: by including it, or as an edited copy of a file. */
export type Fallback = {file: string; replacements?: Array<[from: string, to: string]>};

/** Regular expressions for a row's comment, and for the names of the template parameters that must be 1. */
export type GenericRule = {comment: string; widths: string; ignoredWidths: string};

export type GenericChoice = {instances: Instance[]; generic?: Instance; nearest?: Instance};

export type Source = {
	path: string;
	format: Format;
	instances: Instance[];
	/** Sources with the same prologue can share a shard. */
	prologue: string;
	/** The instances of each file that the project generates from this source, where it does its own splitting. */
	pieces?: Instance[][];
	/** A count that the source itself fixes. */
	shards?: number;
	/** The file that takes the source's place in its target. */
	renderStandIn(context: RenderContext): string;
	/** The text of a shard that holds parts of this source and of others with its prologue. */
	renderShard(parts: ShardPart[], context: RenderContext): ShardText;
	/** The instance that supports every problem in each call, where the format can tell. */
	findGeneric?(rule: GenericRule): GenericChoice[];
};

export type ShardPart = {source: Source; instances: Instance[]};

export type ReadContext = {
	tree: SourceTree;
	/** Undefined on a bare source tree. */
	flags: Flags | undefined;
	/** The files that the build compiles for this source: itself, or the project's own pieces. */
	compiledFiles: string[];
	registrars: string[];
	listTypes: string[];
};

export type Format = {
	name: string;
	/** By default, the stand-in includes the source. */
	fallback?(compiledFiles: string[]): Fallback;
	/** Whether stand-ins call into shards. A lost instance is then a link error, and a spare one is never registered. */
	dispatches: boolean;
};

/** A format that is found by looking at source files. */
export type FileFormat = Format & {
	/** A quick look at a file that may hold lists. */
	matches(file: string, text: string, registrars: string[]): boolean;
	/** Undefined where the file holds no list after all. Throws NotUnderstood to leave it whole. */
	read(file: string, context: ReadContext): Source | undefined;
	/** For a file that the project splits itself: the name that its pieces have, less their number. */
	pieceName?(file: string, text: string): string | undefined;
};

/** A source that is left whole. `file` and `line` show the cause, which may lie in a header. */
export type Skipped = {path: string; file: string; line: number; reason: string};
