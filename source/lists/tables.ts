import {anyArchitecture, processorOf} from '../model/architecture.ts';
import type {Choices} from '../model/choices.ts';
import type {CMakeCache} from '../project/cmake-cache.ts';
import {groupBy} from '../support/collections.ts';
import type {SourceTree} from './source-tree.ts';

/** What a table says about one key on one architecture in one precision. */
export type Entry = {
	key: string;
	arch: string;
	precision: string;
	/** Where its inputs have types of their own. */
	otherPrecisions?: string[];
	/** How many kernels it stands for; 0 where a rule turns it off. */
	count: number;
	parameters: Record<string, string>;
	/** Where the row or rule is written. */
	place: string;
};

/** A list whose rows name their architecture and precision, and so fill the options grid. */
export type Table = TableTraits & {
	name: string;
	path: string;
	format: string;
	rows: number;
	entries: Entry[];
};

/** What a table's format can do. Code outside `lists/` asks these, not the format's name. */
export type TableTraits = {
	/** Whether one cell of the grid can differ from its row and column. */
	hasOwnCells: boolean;
	/** The project builds its kernels in a step of its own, so it has no sources to shard. */
	isBuiltByProject: boolean;
	/** A changed cell takes effect only through an edit of the project's file. */
	isEditedInPlace: boolean;
};

/** A format whose kernels the project builds in one step, which no shard can speed up. */
export type TableFormat = {
	name: string;
	mayHold(file: string): boolean;
	/** Empty for any other file. Throws NotUnderstood for one that it cannot read. */
	read(file: string, tree: SourceTree): Table[];
	/** What the choices mean for this project, and which of its own options apply them. */
	explain(tables: Table[], choices: Choices, cache: CMakeCache | undefined): string[];
};

/** For each key, the entry for this very architecture, or else the one for any. */
export function entriesFor(entries: Entry[], arch: string, precision: string): Entry[] {
	const architectures = [processorOf(arch), anyArchitecture];
	// Precision never falls back.
	const candidates = entries.filter(
		entry => entry.precision === precision && architectures.includes(entry.arch),
	);
	return Array.from(
		groupBy(candidates, entry => entry.key).values(),
		rivals => rivals.find(entry => entry.arch !== anyArchitecture) ?? rivals[0],
	);
}
