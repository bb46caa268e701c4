import type {Source} from '../lists/types.ts';
import type {Toolchain} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {doubts} from './certainty.ts';
import {
	type Evidence,
	guessFile,
	guessTerm,
	instanceKindOf,
	rowKey,
	type TermKind,
	type Traits,
	traitsOf,
} from './guess.ts';
import {anyStandInName, familyKey, fileKey} from './keys.ts';
import {type Likeness, likenessByToolchain} from './likeness.ts';
import {defaultHostShare, guessLeanFactor} from './passes.ts';
import type {Basis, Cost, CostTable, Estimate, FamilyCosts} from './types.ts';

/** The costs of one family. Seconds are for a plain compile and one architecture. */
export type FamilyModel = {
	setup: Estimate;
	hostShare: number;
	leanFactor: number;
	known: FamilyCosts | undefined;
	term(kind: TermKind, instance: Instance, traits: Traits): Estimate;
};

/** A file's plain cost, and its lean one where that was timed. */
export type FileModel = {plain: Estimate; lean: Estimate};

/** Looks a cost up by content, then by likeness, and then guesses. */
export class CostModel {
	readonly #table: CostTable;
	readonly #likenessOf: (toolchain: string) => Likeness;
	readonly #traits = new Map<string, Traits>();

	constructor(table: CostTable) {
		this.#table = table;
		this.#likenessOf = likenessByToolchain(Object.values(table.families));
	}

	traits(instance: Instance, source: Source): Traits {
		return this.#traits.getOrInsertComputed(rowKey(instance), () => traitsOf(instance, source));
	}

	family(source: Source, evidence: Evidence): FamilyModel {
		const likeness = this.#likenessOf(evidence.toolchain.key);
		const known = this.#knownFamily(source, evidence.toolchain);
		const fittedDoubt = known?.doubt ?? doubts.fitted;
		const isWild = instanceKindOf(source.format) === 'statement';
		const guessed = ([seconds, bytes]: Cost): Estimate =>
			estimate([seconds * likeness.scale, bytes], 'guessed', isWild ? doubts.wild : doubts.guessed);

		const term: FamilyModel['term'] = (kind, {kernel}, traits) => {
			const fitted = known && fittedTerm(known, kind, traits.keys[kind]);
			if (fitted) return estimate(fitted, 'learned', fittedDoubt);
			if (!likeness.knows(kernel)) return guessed(guessTerm(kind, traits, evidence));
			return estimate(likeness.term(kind, traits.keys[kind], kernel), 'learned', doubts.similar);
		};
		const similarSetup = likeness.mean(source.instances[0]?.kernel ?? '', 'setup');
		const setup =
			(known && estimate(known.setup, 'learned', fittedDoubt)) ??
			(similarSetup && estimate(similarSetup, 'learned', doubts.similar)) ??
			guessed(guessFile('setup', evidence));
		const hostShare = known?.hostShare ?? defaultHostShare;
		const leanFactor = known?.leanFactor ?? guessLeanFactor(hostShare);
		return {setup, hostShare, leanFactor, known, term};
	}

	file(name: string, kind: 'file' | 'standIn' | 'empty', evidence: Evidence): FileModel {
		const {files, leanFiles} = this.#table;
		const key = fileKey(name, evidence.toolchain);
		const [guessedSeconds, guessedBytes] = guessFile(kind, evidence);
		// Only kernels make a host pass dear.
		const leanFactor = kind === 'file' ? guessLeanFactor() : 1;
		const from = ([seconds, bytes]: Cost, factor: number, basis: Basis, doubt: number): Estimate =>
			// Ninja's log gives times only.
			estimate([seconds * factor, bytes || guessedBytes], basis, doubt);
		const timed = (same: Cost | undefined, other: Cost | undefined, factor: number) =>
			(same && from(same, 1, 'measured', doubts.measured)) ??
			(other && from(other, factor, 'learned', doubts.converted));

		const plain = timed(files[key], leanFiles?.[key], 1 / leanFactor);
		const lean = timed(leanFiles?.[key], files[key], leanFactor);
		if (plain && lean) return {plain, lean};

		const typical =
			kind === 'standIn' ? files[fileKey(anyStandInName, evidence.toolchain)] : undefined;
		const guessed = (factor: number): Estimate =>
			typical
				? from(typical, factor, 'learned', doubts.similar)
				: from([guessedSeconds, 0], factor, 'guessed', doubts.wild);
		return {plain: guessed(1), lean: guessed(leanFactor)};
	}

	/** A family whose prologue has changed is found by its instances. */
	#knownFamily(source: Source, toolchain: Toolchain): FamilyCosts | undefined {
		const exact = this.#table.families[familyKey(source, toolchain)];
		if (exact) return exact;
		const likeness = this.#likenessOf(toolchain.key);
		for (const {group, site} of source.instances.slice(0, instancesLookedUp)) {
			const family = likeness.familyWith(group);
			if (family && Object.hasOwn(family.sites, site)) return family;
		}
		return undefined;
	}
}

const instancesLookedUp = 4;

function fittedTerm({groups, shared}: FamilyCosts, kind: TermKind, key: string): Cost | undefined {
	if (kind === 'group' || kind === 'instance') return groups[key]?.[kind];
	return shared ? shared[key]?.cost : [0, 0];
}

/** What one use of a row costs: as it was fitted, or as is usual for its row and its call. */
export function ownCost(
	known: FamilyCosts | undefined,
	{id, site}: Instance,
	usual: Estimate,
): Cost {
	const [time, memory] = known?.sites[site] ?? [1, 1];
	return known?.instances?.[id] ?? [usual.seconds * time, usual.bytes * memory];
}

const estimate = ([seconds, bytes]: Cost, basis: Basis, doubt: number): Estimate => ({
	seconds,
	bytes,
	basis,
	doubt,
});
