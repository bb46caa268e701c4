import type {CompileCommand} from '../model/compile.ts';

export type CheckedObject = {
	/** Absolute. */
	object: string;
	command: CompileCommand;
	/**
	 * An object of the target that is built `whole` has no `sources`. The shards compete with it in
	 * the link.
	 */
	role: 'stand-in' | 'shard' | 'whole';
	/** The absolute paths of the originals whose instances it holds. */
	sources: string[];
};

export type Hazard = {
	/** The originals to build whole. */
	sources: string[];
	reason: string;
	file?: string;
	line?: number;
};

/** A hazard whose reason still needs its symbol demangled. */
export type Finding = {
	objects: CheckedObject[];
	symbol: string;
	explain: (name: string) => string;
	place?: {file: string; line: number};
};
