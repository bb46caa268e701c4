import path from 'node:path';
import * as z from 'zod';
import {strategies} from '../model/choices.ts';
import {precisions} from '../model/precision.ts';
import {jobPoolSchema} from './job-pool.ts';
import {statePaths} from './paths.ts';
import {readStored, type StoredFormat, writeStored} from './stored.ts';

const texts = z.array(z.string());
/** No name may lead out of the state directory. */
const fileName = z.string().regex(/^\w[\w.+-]*$/);

// Loose, so that a new choice needs no new format version.
const choices = z
	.looseObject({
		only: texts,
		jobs: z.number(),
		memory: z.number(),
		strategy: z.enum(strategies),
		shards: z.number(),
		listShards: z.record(z.string(), z.number()),
		arch: texts,
		precision: z.array(z.enum(precisions)),
		genericOnly: texts,
		set: texts,
	})
	.partial();

const conventions = z.object({
	registrars: texts,
	listTypes: texts,
	generic: z.object({comment: z.string(), widths: z.string(), ignoredWidths: z.string()}),
});

/**
 * A generated file that can hold a shard. Its name never changes, so an edit needs no
 * reconfigure.
 */
const shardFile = z.object({
	name: fileName,
	/** Ids of removed instances stay listed, so that one that comes back finds its object built. */
	ids: texts,
	/** Held for edited instances. */
	isSpare: z.boolean(),
	/** The sources whose instances it holds today, by the names of their stand-ins. */
	holds: texts.optional(),
});

const swappedSource = z.object({
	/** Relative to the source directory. */
	path: z.string(),
	/** Also the source's key in the hook. A merged source has the name, but no such file. */
	standIn: fileName,
	isMerged: z.boolean().optional(),
	/** `spelledFile` is there only where the command names the file by another path. */
	originals: z.array(
		z.object({file: z.string(), spelledFile: z.string().optional(), output: z.string()}),
	),
	fallback: z.object({
		file: z.string(),
		replacements: z.array(z.tuple([z.string(), z.string()])).optional(),
	}),
});

/** The sources of one target that have equal flags, and the files that replace them. */
const swap = z.object({
	name: fileName,
	target: z.string(),
	/** The project sets their LANGUAGE to CXX itself, which CMake cannot tell from the default. */
	namesLanguage: z.boolean(),
	sources: z.array(swappedSource),
	shardFiles: z.array(shardFile),
});

/**
 * The files of a declared list, which exist whether or not they are sharded. `home` is the
 * target that compiles one.
 */
const declaredFiles = z.object({
	name: z.string(),
	target: z.string(),
	like: z.string(),
	lookup: z.string().optional(),
	units: z.array(
		z.object({file: z.string(), home: z.string(), architectures: texts, flags: texts}),
	),
});

const storedPlan = z.object({
	root: z.string(),
	presets: texts,
	/** What the user typed or picked, and the result over the config. */
	overrides: choices,
	choices,
	conventions,
	swaps: z.array(swap),
	declared: z.array(declaredFiles),
	/** Stays set on a branch that declares no list, so that the build follows a switch back. */
	followsConfig: z.boolean(),
	/** The names of shard files, in the order in which ninja should start them. */
	order: texts,
	/** For each source considered, swapped or not, the request that it was planned for. */
	requests: z.record(z.string(), z.string()),
	jobPools: z.array(jobPoolSchema),
	/** How long the last reconfigure took. */
	reconfigureSeconds: z.number().optional(),
});

export type ShardFile = z.infer<typeof shardFile>;
export type SwappedSource = z.infer<typeof swappedSource>;
export type Swap = z.infer<typeof swap>;
export type DeclaredFiles = z.infer<typeof declaredFiles>;
export type StoredPlan = z.infer<typeof storedPlan>;

const version1 = z.looseObject({
	pools: z.array(z.looseObject({slots: z.unknown()})),
	declared: z.array(z.unknown()),
	jobPool: z.unknown().optional(),
});

function fromVersion1(older: unknown): unknown {
	const {pools, jobPool, ...plan} = version1.parse(older);
	return {
		...plan,
		swaps: pools.map(({slots, ...pool}) => ({...pool, shardFiles: slots})),
		followsConfig: plan.declared.length > 0,
		jobPools: jobPool ? [jobPool] : [],
	};
}

const format: StoredFormat<StoredPlan> = {schema: storedPlan, migrations: [fromVersion1]};

export const readStoredPlan = (buildPath: string): StoredPlan | undefined =>
	readStored(statePaths(buildPath).plan, format, 'Run shard-tui restore, then write again.');

export const writeStoredPlan = (buildPath: string, plan: StoredPlan): boolean =>
	writeStored(statePaths(buildPath).plan, format, plan);

/** The sources that the plan swaps, by their absolute paths. */
export const swappedFiles = ({root, swaps}: StoredPlan): Set<string> =>
	new Set(swaps.flatMap(swap => swap.sources).map(source => path.resolve(root, source.path)));

/** The sources that the plan merges, by their absolute paths. */
export function mergedFiles({root, swaps}: StoredPlan): Set<string> {
	const merged = swaps.flatMap(swap => swap.sources).filter(source => source.isMerged);
	return new Set(merged.map(source => path.resolve(root, source.path)));
}
