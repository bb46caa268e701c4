import path from 'node:path';
import type {Fallback} from '../lists/types.ts';
import type {Choices, Conventions} from '../project/settings.ts';
import {UserError} from '../support/errors.ts';
import {readStored, writeStored} from '../support/stored.ts';

/** A generated file that can hold a shard. Its name never changes, so an edit needs no reconfigure. */
export type Slot = {
	name: string;
	/** Ids of removed rows stay listed, so that a row that comes back finds its object built. */
	ids: string[];
	/** Held for edited rows. */
	isSpare: boolean;
};

export type SwappedSource = {
	/** Relative to the source directory. */
	path: string;
	standIn: string;
	originals: Array<{file: string; output: string}>;
	fallback: Fallback;
};

/** The sources of one target that have equal flags. They are swapped together or not at all. */
export type Pool = {
	name: string;
	target: string;
	/** The project sets their LANGUAGE to CXX itself, which CMake cannot tell from the default. */
	namesLanguage: boolean;
	sources: SwappedSource[];
	slots: Slot[];
};

/** The files of a declared list, which exist whether or not they are sharded. `home` is the target that compiles one. */
export type DeclaredFiles = {
	name: string;
	target: string;
	like: string;
	lookup: string | undefined;
	units: Array<{file: string; home: string; architectures: string[]; flags: string[]}>;
};

export type StoredPlan = {
	root: string;
	presets: string[];
	/** What the user typed or picked, and the result over the config. */
	overrides: Choices;
	choices: Choices;
	conventions: Conventions;
	pools: Pool[];
	declared: DeclaredFiles[];
	/** Slot names in the order in which ninja should start them. */
	order: string[];
	/** For each source considered, swapped or not, the request that it was planned for. */
	requests: Record<string, string>;
	/** Sources that the hook could not find in their target's list of sources. */
	unreachable: string[];
	/** Set where running every compile at once would exceed the memory budget. */
	jobPool?: {depth: number; targets: string[]};
};

export function statePaths(buildPath: string) {
	const directory = path.join(buildPath, 'shard-tui');
	const inside = (name: string): string => path.join(directory, name);
	return {
		directory,
		sources: inside('sources'),
		declared: inside('declared'),
		plan: inside('plan.json'),
		manifest: inside('manifest.json'),
		stamp: inside('regenerate.stamp'),
		depfile: inside('regenerate.d'),
		swaps: inside('swaps.cmake'),
		unmatched: inside('unmatched.txt'),
		costs: inside('costs.json'),
		lastRun: inside('last-run.json'),
		history: inside('history'),
		/** These two outlive the directory above, so that deleting it only switches the shards off. */
		entry: path.join(buildPath, 'CMakeFiles/shard-tui.cmake'),
		originalCache: path.join(buildPath, 'CMakeFiles/shard-tui.json'),
	};
}

export function readStoredPlan(buildPath: string): StoredPlan | undefined {
	const file = statePaths(buildPath).plan;
	const fix = 'Run shard-tui restore, then write again.';
	const plan = readStored<StoredPlan>(file, fix);
	if (plan && !isWellFormed(plan)) throw new UserError(`${file} is damaged.`, fix);
	return plan;
}

function isWellFormed(plan: StoredPlan): boolean {
	try {
		const names = plan.pools.flatMap(pool => [
			...pool.slots.map(slot => (Array.isArray(slot.ids) ? slot.name : '')),
			...pool.sources.map(source => source.standIn),
		]);
		return (
			names.every(name => /^\w[\w.+-]*$/.test(name)) &&
			[
				plan.choices,
				plan.overrides,
				plan.requests,
				plan.order,
				plan.declared,
				plan.unreachable,
				plan.presets,
				plan.conventions.registrars,
			].every(Boolean)
		);
	} catch {
		return false;
	}
}

export const writeStoredPlan = (buildPath: string, plan: StoredPlan): boolean =>
	writeStored(statePaths(buildPath).plan, plan);
