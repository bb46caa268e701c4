/** `measured`: this very compile ran. `learned`: it follows from others that did. */
export type Basis = 'measured' | 'learned' | 'guessed';

/** CPU seconds for a plain host pass and one device pass, and bytes at the peak. */
export type Cost = [seconds: number, bytes: number];

export type Estimate = {seconds: number; bytes: number; basis: Basis; doubt: number};

export type GroupCosts = {kernel: string; group: Cost; instance: Cost};

export type SharedCosts = {kernel: string; kind: 'template' | 'shape'; cost: Cost};

export type FamilyCosts = {
	toolchain: string;
	kernel: string;
	setup: Cost;
	/** The host pass's share of a plain compile for one architecture. */
	hostShare?: number;
	/** A lean compile's time over a plain one's, for one architecture. */
	leanFactor?: number;
	/** The error to expect for a shard that has not been built. */
	doubt?: number;
	/** How much dearer its compiles were than guessed. */
	scale?: number;
	groups: Record<string, GroupCosts>;
	/** Where this is absent, the set-up and the groups include it. */
	shared?: Record<string, SharedCosts>;
	/** How much dearer or cheaper an instance is at each call site, in time and in memory. */
	sites: Record<string, Cost>;
	/** By id: the instances that cost something else than their row and site say. */
	instances?: Record<string, Cost>;
	/** The compiles that ran, by the fingerprint of their instances. */
	compiles?: Record<string, Cost>;
	leanCompiles?: Record<string, Cost>;
};

/** All keys come from content and toolchain, so the table means the same on every machine. */
export type CostTable = {
	families: Record<string, FamilyCosts>;
	/** Files that are compiled whole, and the stand-ins of those that are not. */
	files: Record<string, Cost>;
	leanFiles?: Record<string, Cost>;
};

/** One successful compile, or the part of one that a trace charges to some instances. */
export type Observation = {
	ids: string[];
	seconds: number;
	bytes?: number;
	hostShare?: number;
	/** A part pays no set-up, and is less exact. */
	isPart?: boolean;
	isLean?: boolean;
	/** For each of `ids`, the bytes of code that it put into the object. */
	codeSizes?: number[];
};
