import type {Source} from '../lists/types.ts';
import type {Instance} from '../model/instance.ts';
import {clamp, groupBy, median, sum, unique} from '../support/collections.ts';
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
import type {Factor, Term} from './regression.ts';
import type {Cost, Observation} from './types.ts';

/** An instance of a family. Sizes of code are in units of the family's typical instance. */
export type Member = {
	instance: Instance;
	traits: Traits;
	/** The size of an ordinary use of its row, and what this use has beyond that. */
	rowSize: number;
	excessSize: number;
};

/** The least and the most that a row's size is believed to say. */
const rowSizes = [0.1, 30] as const;

export function membersOf(sources: Source[], observations: Observation[]): Map<string, Member> {
	const sizes = sizesById(sources, observations);
	const sizesOf = (instances: Instance[]): number[] =>
		instances.flatMap(({id}) => sizes.get(id) ?? []);
	const typical = median(sizesOf(sources.flatMap(source => source.instances)));

	const uses = sources.flatMap(source => source.instances.map(instance => ({instance, source})));
	const members = new Map<string, Member>();
	for (const row of groupBy(uses, use => rowKey(use.instance)).values()) {
		const [first] = row;
		const traits = traitsOf(first.instance, first.source);
		// The lower median, so that of two uses the larger is the exception.
		const negated = median(sizesOf(row.map(use => use.instance)).map(size => -size));
		const rowBytes = negated && -negated;
		const rowSize = rowBytes && typical ? clamp(rowBytes / typical, ...rowSizes) : 1;
		for (const {instance} of row) {
			const bytes = sizes.get(instance.id);
			const excessSize = bytes && rowBytes && typical ? (bytes - rowBytes) / typical : 0;
			members.set(instance.id, {instance, traits, rowSize, excessSize});
		}
	}
	return members;
}

/** Bytes of code, or for merged files, the seconds that each took alone. */
function sizesById(sources: Source[], observations: Observation[]): Map<string, number> {
	const areMerged = sources.some(({format}) => instanceKindOf(format) === 'merged');
	const sizes = new Map<string, number>();
	for (const {ids, seconds, codeSizes = []} of observations) {
		const known = areMerged && ids.length === 1 ? [seconds] : codeSizes;
		for (const [index, id] of ids.entries()) {
			const size = known[index];
			if (size) sizes.set(id, size);
		}
	}
	return sizes;
}

/**
 * How far each kind of factor is expected to stray. One statement can stand for any amount of work.
 */
const spreads = {
	scale: 2,
	setup: 0.6,
	kind: 0.6,
	template: 0.4,
	row: 0.45,
	merged: 0.2,
	statement: 0.9,
	site: 0.3,
	use: 0.2,
	excess: 0.8,
};

/** A row's time grows less than its code, since much of it goes into types that leave no code. */
const sizeExponent = 0.8;
/** A use with more code than its row's others, beyond this noise, does work of its own. */
const ordinaryExcess = 0.3;
/** Such code comes from loops that templates unroll, whose time grows faster than they do. */
const excessExponent = 1.25;

/** The terms of one measure, seconds or bytes, for the compiles of a family. */
export class Terms {
	readonly #factors = new Map<string, Factor>();
	readonly #evidence: Evidence;
	readonly #measure: (cost: Cost) => number;

	constructor(evidence: Evidence, measure: (cost: Cost) => number) {
		this.#evidence = evidence;
		this.#measure = measure;
	}

	get scale(): Term {
		return {prior: 1, factors: [this.#factor('scale')]};
	}

	get setup(): Term {
		const prior = this.#measure(guessFile('setup', this.#evidence));
		return {prior, factors: [this.#factor('scale'), this.#factor('setup')]};
	}

	/** The site of a statement tells its template from the others in its file. */
	site({instance, traits}: Member): Term {
		const kind = traits.kind === 'statement' ? traits.kind : 'site';
		return {prior: 1, factors: [this.#factor(kind, `at ${instance.site}`)]};
	}

	/** For `instance`, one use of the row at an ordinary call. */
	of(kind: TermKind, {traits, rowSize}: Member): Term {
		const guess = this.#measure(guessTerm(kind, traits, this.#evidence));
		const own = this.#factor(kind === 'template' ? kind : traits.kind, traits.keys[kind]);
		return {
			prior: kind === 'template' ? guess : guess * rowSize ** sizeExponent,
			factors: [this.#factor('scale'), this.#factor('kind', kind), own],
		};
	}

	/** This very use of its row. */
	own(member: Member): Term[] {
		const {instance, traits, excessSize} = member;
		const {prior, factors} = this.of('instance', member);
		const use = this.#factor('use', instance.id);
		const site = traits.kind === 'merged' ? [] : this.site(member).factors;
		const ordinary = {prior, factors: [...factors, ...site, use]};
		if (excessSize <= ordinaryExcess) return [ordinary];

		const typical = {...member, rowSize: 1};
		const row = sum(['shape', 'group', 'instance'] as const, kind => this.of(kind, typical).prior);
		const excess = {
			prior: row * (excessSize - ordinaryExcess) ** excessExponent,
			factors: [this.#factor('scale'), this.#factor('excess'), use],
		};
		return [ordinary, excess];
	}

	/** All that these members add to a compile that has only `kinds` of shared work left to do. */
	added(members: Member[], kinds: TermKind[]): Term[] {
		const shared = kinds.flatMap(kind => {
			const byKey = groupBy(members, ({traits}) => traits.keys[kind]);
			return Array.from(byKey.values(), ([first]) => this.of(kind, first));
		});
		return [...shared, ...unique(members).flatMap(member => this.own(member))];
	}

	compile(members: Member[]): Term[] {
		return [this.setup, ...this.added(members, ['template', 'shape', 'group'])];
	}

	#factor(kind: keyof typeof spreads, key = ''): Factor {
		return this.#factors.getOrInsertComputed(`${kind} ${key}`, () => ({spread: spreads[kind]}));
	}
}
