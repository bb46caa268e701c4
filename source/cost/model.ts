import type {Source} from '../lists/types.ts';
import type {Language, Toolchain} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {cached} from '../support/collections.ts';
import {digest} from '../support/files.ts';
import type {Basis, Cost, CostTable, Estimate} from './types.ts';

const megabyte = 2 ** 20;
type Guesses = Record<'setup' | 'group' | 'instance' | 'file' | 'standIn' | 'empty', Cost>;

/** Only their ratios shape a first plan. They follow compiles of tiled GPU kernels, where set-up is dear. */
const guesses: Record<Language, Guesses> = {
	hip: {
		setup: [16, 520],
		group: [7, 60],
		instance: [2, 12],
		file: [20, 600],
		standIn: [4, 280],
		empty: [1, 130],
	},
	cuda: {
		setup: [6, 400],
		group: [3, 30],
		instance: [1.2, 10],
		file: [10, 500],
		standIn: [2, 200],
		empty: [1, 130],
	},
	'c++': {
		setup: [1.5, 150],
		group: [0.6, 8],
		instance: [0.3, 4],
		file: [2, 200],
		standIn: [0.6, 100],
		empty: [0.03, 30],
	},
};

const defaultHostShare = 0.35;

export const familyKey = (source: Source, toolchain: Toolchain): string =>
	`${toolchain.key} ${source.prologue}`;
export const fileKey = (name: string, toolchain: Toolchain): string => `${toolchain.key}\t${name}`;
export const standInName = (name: string): string => `stand-in:${name}`;
export const emptyShardName = 'empty:';
export const shapeOf = ({text}: Instance): string =>
	digest(text.match(/\b\d+\b/g)?.join() ?? text, 6);

/** CPU time relative to a compile for one architecture. */
export const passWeight = ({devicePasses}: Toolchain, hostShare = defaultHostShare): number =>
	hostShare + (1 - hostShare) * Math.max(1, devicePasses);

/** Wall time and memory relative to CPU time and memory, where device passes run side by side. */
export function concurrency(
	{devicePasses, threads}: Toolchain,
	hostShare = defaultHostShare,
): {wall: number; memory: number} {
	const passes = Math.max(1, devicePasses);
	const wall =
		(hostShare + (1 - hostShare) * Math.ceil(passes / threads)) /
		(hostShare + (1 - hostShare) * passes);
	return {wall, memory: Math.min(passes, threads)};
}

/** Looks a cost up by content, then by likeness, then guesses. Seconds are for one architecture. */
export class CostModel {
	readonly table: CostTable;
	readonly #means = new Map<string, {seconds: number; bytes: number; count: number}>();
	readonly #kernels = new Set<string>();
	readonly #averages = new Map<Toolchain, Partial<Record<keyof Guesses, Estimate>>>();
	readonly #shapes = new Map<string, string>();

	constructor(table: CostTable) {
		this.table = table;
		for (const {toolchain, kernel, setup, groups} of Object.values(table.families)) {
			this.#add([`setup ${toolchain} ${kernel}`, `setup ${toolchain}`], setup);
			for (const [key, costs] of Object.entries(groups)) {
				this.#kernels.add(costs.kernel);
				for (const kind of ['group', 'instance'] as const) {
					this.#add(likenessKeys(kind, toolchain, key, costs.kernel, costs.shape), costs[kind]);
				}
			}
		}
		for (const [key, cost] of Object.entries(table.files)) {
			const [toolchain, name = ''] = key.split('\t');
			this.#add([`${fileKind(name)} ${toolchain}`], cost);
		}
	}

	hostShare(source: Source, toolchain: Toolchain): number | undefined {
		return this.table.families[familyKey(source, toolchain)]?.hostShare;
	}

	setup(source: Source, toolchain: Toolchain): Estimate {
		const known = this.table.families[familyKey(source, toolchain)];
		if (known) return estimate(known.setup, 'measured');
		return this.#similar(
			[`setup ${toolchain.key} ${source.instances[0]?.kernel}`, `setup ${toolchain.key}`],
			'setup',
			toolchain,
		);
	}

	/** The cost of a row's shared instantiations, or of one more instance of it. */
	row(
		kind: 'group' | 'instance',
		instance: Instance,
		source: Source,
		toolchain: Toolchain,
	): Estimate {
		if (!this.#kernels.has(instance.kernel)) return this.#average(kind, toolchain);
		const known = this.table.families[familyKey(source, toolchain)]?.groups[instance.group];
		if (known) return estimate(known[kind], 'measured');
		const shape = cached(this.#shapes, instance.group, () => shapeOf(instance));
		return this.#similar(
			likenessKeys(kind, toolchain.key, instance.group, instance.kernel, shape),
			kind,
			toolchain,
		);
	}

	siteFactors(source: Source, toolchain: Toolchain): Record<string, Cost> {
		return this.table.families[familyKey(source, toolchain)]?.sites ?? {};
	}

	file(name: string, toolchain: Toolchain): Estimate {
		const known = this.table.files[fileKey(name, toolchain)];
		const found = known ? estimate(known, 'measured') : this.#average(fileKind(name), toolchain);
		// Ninja's log gives times only.
		return {...found, bytes: found.bytes || guess(fileKind(name), toolchain.language)[1]};
	}

	#add(keys: string[], [seconds, bytes]: Cost): void {
		for (const key of keys) {
			const mean = cached(this.#means, key, () => ({seconds: 0, bytes: 0, count: 0}));
			mean.count++;
			mean.seconds += (seconds - mean.seconds) / mean.count;
			mean.bytes += (bytes - mean.bytes) / mean.count;
		}
	}

	#average(kind: keyof Guesses, toolchain: Toolchain): Estimate {
		return (cached(this.#averages, toolchain, () => ({}))[kind] ??= this.#similar(
			[`${kind} ${toolchain.key}`],
			kind,
			toolchain,
		));
	}

	#similar(keys: string[], kind: keyof Guesses, {language}: Toolchain): Estimate {
		for (const key of keys) {
			const mean = this.#means.get(key);
			if (mean) return estimate([mean.seconds, mean.bytes], 'learned');
		}
		return estimate(guess(kind, language), 'guessed');
	}
}

export function guess(kind: keyof Guesses, language: Language): Cost {
	const [seconds, megabytes] = guesses[language][kind];
	return [seconds, megabytes * megabyte];
}

const estimate = ([seconds, bytes]: Cost, basis: Basis): Estimate => ({seconds, bytes, basis});

const fileKind = (name: string): 'standIn' | 'empty' | 'file' =>
	name === emptyShardName ? 'empty' : name.startsWith(standInName('')) ? 'standIn' : 'file';

const likenessKeys = (
	kind: string,
	toolchain: string,
	group: string,
	kernel: string,
	shape: string,
): string[] => {
	const prefix = `${kind} ${toolchain}`;
	return [`${prefix} row ${group}`, `${prefix} ${kernel} ${shape}`, `${prefix} ${kernel}`, prefix];
};
