import {groupBy, median} from '../support/collections.ts';
import type {TermKind} from './guess.ts';
import type {Cost, FamilyCosts} from './types.ts';

type Kind = TermKind | 'setup';

/** What the timed families of one compiler say about those that were not timed. */
export class Likeness {
	/** How much dearer than guessed an unknown template is likely to be, on this machine. */
	readonly scale: number;
	readonly #familiesByGroup = new Map<string, FamilyCosts>();
	readonly #sharedByKey = new Map<string, Cost>();
	readonly #totals = new Map<string, Partial<Record<Kind, {total: Cost; count: number}>>>();

	constructor(families: FamilyCosts[]) {
		for (const family of families) {
			this.#add(family.kernel, 'setup', family.setup);
			for (const [key, {kernel, group, instance}] of Object.entries(family.groups)) {
				this.#familiesByGroup.set(key, family);
				this.#add(kernel, 'group', group);
				this.#add(kernel, 'instance', instance);
			}
			for (const [key, {kernel, kind, cost}] of Object.entries(family.shared ?? {})) {
				this.#sharedByKey.set(key, cost);
				this.#add(kernel, kind, cost);
			}
		}
		// Half of a miss is put down to the machine, and half to the template.
		this.scale = Math.sqrt(median(families.flatMap(({scale}) => scale ?? [])) ?? 1);
	}

	knows(kernel: string): boolean {
		return this.#totals.has(kernel);
	}

	familyWith(group: string): FamilyCosts | undefined {
		return this.#familiesByGroup.get(group);
	}

	/** The same term in another family, or else the mean over a template that it knows. */
	term(kind: TermKind, key: string, kernel: string): Cost {
		const isOfRow = kind === 'group' || kind === 'instance';
		const same = isOfRow ? this.familyWith(key)?.groups[key]?.[kind] : this.#sharedByKey.get(key);
		// A table without shared terms has them inside the others.
		return same ?? this.mean(kernel, kind) ?? [0, 0];
	}

	mean(kernel: string, kind: Kind): Cost | undefined {
		const found = this.#totals.get(kernel)?.[kind];
		return found && [found.total[0] / found.count, found.total[1] / found.count];
	}

	#add(kernel: string, kind: Kind, [seconds, bytes]: Cost): void {
		const totals = this.#totals.getOrInsertComputed(kernel, () => ({}));
		const {total, count} = totals[kind] ?? {total: [0, 0], count: 0};
		totals[kind] = {total: [total[0] + seconds, total[1] + bytes], count: count + 1};
	}
}

export function likenessByToolchain(families: FamilyCosts[]): (toolchain: string) => Likeness {
	const byToolchain = groupBy(families, family => family.toolchain);
	const made = new Map<string, Likeness>();
	return toolchain =>
		made.getOrInsertComputed(toolchain, () => new Likeness(byToolchain.get(toolchain) ?? []));
}
