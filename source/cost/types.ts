/** `measured`: this very content was timed. `learned`: something like it was. */
export type Basis = 'measured' | 'learned' | 'guessed';

/** CPU seconds for the host pass and one device pass, and bytes at the peak. */
export type Cost = [seconds: number, bytes: number];

export type Estimate = {seconds: number; bytes: number; basis: Basis};

export type GroupCosts = {
	kernel: string;
	/** Equal for rows with the same numbers, such as one tile size in two precisions. */
	shape: string;
	group: Cost;
	instance: Cost;
};

export type FamilyCosts = {
	toolchain: string;
	kernel: string;
	setup: Cost;
	/** The host pass's share of a compile for one architecture. */
	hostShare?: number;
	groups: Record<string, GroupCosts>;
	/** How much dearer or cheaper an instance is at each call site, in time and in memory. */
	sites: Record<string, Cost>;
};

/** All keys come from content and toolchain, so the table means the same on every machine. */
export type CostTable = {
	families: Record<string, FamilyCosts>;
	/** Files that are compiled whole, and the stand-ins of those that are not. */
	files: Record<string, Cost>;
};

/** One successful compile, or the part of one that a trace charges to some instances. */
export type Observation = {
	ids: string[];
	seconds: number;
	bytes?: number;
	hostShare?: number;
	/** A part pays no set-up, and is less exact. */
	isPart?: boolean;
};

export const emptyCostTable = (): CostTable => ({families: {}, files: {}});
