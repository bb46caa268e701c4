import type {Basis} from '../cost/types.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';

/** Wall seconds and peak bytes, for the architectures and threads of the build. */
export type Load = {seconds: number; bytes: number};

/** `doubt` is the error to expect: the standard deviation of the logarithm of the time. */
export type Certainty = {basis: Basis; doubt: number};

/** Work that a compile does once, however many of its instances need it. */
export type Group = Load & Certainty & {key: string};

/** An instance to build. Its own load is what it adds to a shard that has all that it shares. */
export type Item = Load & {
	instance: Instance;
	source: BuiltSource;
	list: string;
	/** What all uses of its row share. */
	group: Group;
	shares: [template: Group, shape: Group, row: Group];
};

export type Timing = Certainty & {seconds: number; cpuSeconds: number};

export type Job = Load &
	Timing & {
		/** A `step` is no compile of a source: a generator, a link, or a check of ours. */
		kind: 'shard' | 'whole' | 'stand-in' | 'spare' | 'other' | 'step';
		name: string;
		target: string;
		setupSeconds: number;
		items: Item[];
		family?: Family;
		/** For a compile that the project has. */
		source?: BuiltSource;
		/** The object, where the project already has this compile. */
		output?: string;
		/** The pool that the project gives it. */
		pool?: string;
		/** Set where the figures above count on the lean host pass. */
		withoutLean?: Timing;
	};

/** A compile that ran, in the way that it would run now, or without the lean pass, or both. */
export type Timed = {asPlanned?: Load; withoutLean?: Load};

/** Sources that can share shards: one target, equal flags, equal prologues. */
export type Family = {
	key: string;
	target: string;
	/** Equal for the families of one target with equal flags. */
	swap: string;
	pool?: string;
	/** Whether its instances are whole files. */
	isMerged: boolean;
	setup: Load & Certainty;
	/** CPU seconds per wall second. */
	cores: number;
	/** Its time with the lean host pass, over its time without. 1 where there is no such pass. */
	leanFactor: number;
	/** By the fingerprint of their instances. */
	timed: Map<string, Timed>;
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

export type Target = {
	name: string;
	pool?: string;
	families: Family[];
	others: Job[];
	/** What a swap in this target adds once: the steps that regenerate and check its shards. */
	swapSteps: Job[];
};

export type List = {name: string; file: string; items: Item[]; sources: BuiltSource[]};

/** The depth of each pool, by its name. */
export type Depths = ReadonlyMap<string, number>;

export type Workload = {
	/** In the order in which ninja starts them. */
	targets: Target[];
	families: Family[];
	lists: List[];
	/** The order of the project's own compiles in the build file. */
	position: Map<Job, number>;
	/** The project's own pools. */
	pools: Depths;
	/** Links, custom steps and nested builds. Each is its own target. */
	steps: Job[];
	/** For a target, those whose jobs must all end before its own start. */
	needs: ReadonlyMap<string, readonly string[]>;
};

/** The shards of each swapped family. A family that is absent is left whole. */
export type Layout = Map<Family, Item[][]>;

export type Limits = {
	jobs: number;
	memory: number;
	/** A budget from the user holds at any job count, also under plain ninja. */
	isMemoryChosen?: boolean;
};

/** A pool of ours, which keeps the compiles of some targets inside the memory budget. */
export type MemoryPool = {depth: number; targets: string[]};

export type ScheduledJob = {job: Job; slot: number; start: number; end: number};

export type Forecast = {
	/** In the order of the build file. */
	jobs: Job[];
	shards: Job[];
	/** In the order of `jobs`. */
	schedule: ScheduledJob[];
	/** How many job slots it uses. The job count is only a ceiling. */
	slots: number;
	pools: MemoryPool[];
	wallSeconds: number;
	cpuSeconds: number;
	/** Of the largest compiles that could run together. */
	peakBytes: number;
	/** How many compiles could run at once inside the memory budget, with no pool of ours. */
	safeJobs: number;
	/** The mean over its work. */
	doubt: number;
};

export type Bound = {
	seconds: number;
	workSeconds: number;
	cause: 'work' | 'memory' | 'instance';
	longest: Job | undefined;
	/** The project's pool, where the work in it sets the bound. */
	pool?: string;
};

/** A planned job, with the command that runs it. */
export type Compile = {job: Job; command: CompileCommand; name: string};
