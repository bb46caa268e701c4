import type {Basis} from '../cost/types.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';

/** Wall seconds and peak bytes, for the architectures and threads of the build. */
export type Load = {seconds: number; bytes: number};

export type Group = Load & {key: string; basis: Basis};

/** An instance to build. */
export type Item = Load & {instance: Instance; source: BuiltSource; group: Group; list: string};

export type Job = Load & {
	kind: 'shard' | 'whole' | 'stand-in' | 'spare' | 'other';
	name: string;
	target: string;
	cpuSeconds: number;
	setupSeconds: number;
	basis: Basis;
	items: Item[];
	family?: Family;
	/** For a compile that the project has. */
	source?: BuiltSource;
	/** The object, where the project already has this compile. */
	output?: string;
};

/** Sources that can share shards: one target, equal flags, equal prologues. */
export type Family = {
	key: string;
	target: string;
	/** Equal for the families of one target with equal flags. */
	swap: string;
	setup: Load & {basis: Basis};
	/** CPU seconds per wall second. */
	cores: number;
	sources: BuiltSource[];
	items: Item[];
	/** Instances that an `#if` removes from this build. */
	inactive: Instance[];
	hasDropped: boolean;
	/** Its compiles as the project has them, and those that a swap adds besides shards. */
	whole: Job[];
	standIns: Job[];
	spare: Job;
};

export type Target = {name: string; families: Family[]; others: Job[]};

export type List = {name: string; file: string; items: Item[]; sources: BuiltSource[]};

/** Targets are in the order in which ninja starts them. */
export type Workload = {
	targets: Target[];
	families: Family[];
	lists: List[];
	position: Map<Job, number>;
};

/** The shards of each swapped family. A family that is absent is left whole. */
export type Layout = Map<Family, Item[][]>;

export type Limits = {jobs: number; memory: number};

export type Forecast = {
	/** In starting order. */
	jobs: Job[];
	shards: Job[];
	wallSeconds: number;
	cpuSeconds: number;
	peakBytes: number;
	/** How many compiles may run at once, whichever they are, inside the memory budget. */
	safeJobs: number;
};

export type Bound = {
	seconds: number;
	workSeconds: number;
	cause: 'work' | 'memory' | 'instance';
	longest: Job | undefined;
};

/** A planned job, with the command that runs it. */
export type Compile = {job: Job; command: CompileCommand; name: string};
