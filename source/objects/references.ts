import {countUpTo, groupBy} from '../support/collections.ts';
import {distanceToNextInstruction, findBranches} from './branches.ts';
import {
	bytesOf,
	type Elf,
	type ElfSymbol,
	machines,
	type Relocation,
	type Section,
	sectionFlags,
} from './elf.ts';

/** A place in one symbol's bytes that names another. */
export type Reference = {offset: number; size: number; target: ElfSymbol};

type Layout = {symbols: ElfSymbol[]; starts: number[]};

// R_X86_64_PC32, PLT32 and the kinds of GOTPCREL.
const relativeTypes = new Set([2, 4, 9, 41, 42]);

/**
 * Which functions and variables of an object use which. Data without a symbol gets one with no
 * name.
 */
export class References {
	readonly elf: Elf;
	readonly #bySection: Map<Section | undefined, ElfSymbol[]>;
	readonly #layouts = new Map<Section, Layout>();
	readonly #relocationOffsets = new Map<Section, number[]>();
	readonly #unnamed = new Map<string, ElfSymbol>();
	readonly #references = new Map<ElfSymbol, Reference[]>();

	constructor(elf: Elf) {
		this.elf = elf;
		const sized = elf.symbols.filter(({size, kind}) => size > 0 && kind !== 'section');
		this.#bySection = groupBy(sized, symbol => symbol.section);
	}

	/**
	 * The roots and all that they use, directly or not. What `follows` rejects is listed but not
	 * entered.
	 */
	reach(roots: ElfSymbol[], follows: (symbol: ElfSymbol) => boolean = () => true): Set<ElfSymbol> {
		const reached = new Set(roots);
		for (const symbol of reached) {
			if (!follows(symbol)) continue;
			for (const {target} of this.from(symbol)) reached.add(target);
		}

		return reached;
	}

	from(symbol: ElfSymbol): Reference[] {
		const {section} = symbol;
		if (!section) return [];
		return this.#references.getOrInsertComputed(symbol, () => {
			const relocated = this.#relocated(symbol, section);
			const local = symbol.kind === 'function' ? this.#localCalls(symbol, section, relocated) : [];
			return [...relocated, ...local].sort((a, b) => a.offset - b.offset);
		});
	}

	/**
	 * The symbol that a relocation in this section means, where it gives only a section and an
	 * offset.
	 */
	targetOf({symbol, addend, type, offset}: Relocation, from: Section): ElfSymbol {
		if (!symbol.section || (symbol.kind !== 'section' && symbol.size > 0)) return symbol;
		const isRelative =
			this.elf.machine === machines.x86 &&
			relativeTypes.has(type) &&
			(from.flags & sectionFlags.execute) !== 0;
		const bias = isRelative ? distanceToNextInstruction(from.data, offset) : 0;
		return this.symbolAt(symbol.section, symbol.value + addend + bias);
	}

	/** Where no symbol holds the place, an unnamed one from there to the next. */
	symbolAt(section: Section, value: number): ElfSymbol {
		const {symbols, starts} = this.#layoutOf(section);
		const count = countUpTo(starts, value);
		const before = symbols[count - 1];
		if (before && value < before.value + before.size) return before;
		return this.#unnamed.getOrInsertComputed(`${section.index} ${value}`, () => ({
			name: '',
			value,
			size: (starts[count] ?? section.address + section.size) - value,
			kind: 'other',
			binding: 'local',
			isHidden: false,
			isDefined: true,
			machineFlags: 0,
			section,
		}));
	}

	#relocated({value, size, kind}: ElfSymbol, section: Section): Reference[] {
		const all = this.elf.relocationsOf(section);
		const offsets = this.#relocationOffsets.getOrInsertComputed(section, () =>
			all.map(({offset}) => offset),
		);
		return all
			.slice(countUpTo(offsets, value - 1), countUpTo(offsets, value + size - 1))
			.filter(relocation => kind !== 'other' || !this.#isJumpTableEntry(relocation, section))
			.map(relocation => ({
				offset: relocation.offset - value,
				size: 4,
				target: this.targetOf(relocation, section),
			}));
	}

	/**
	 * Such an entry leads back into the function that uses the table, and its neighbours into others.
	 */
	#isJumpTableEntry(relocation: Relocation, from: Section): boolean {
		const {symbol, addend} = relocation;
		if (symbol.kind !== 'section') return false;
		const {section, value} = this.targetOf(relocation, from);
		return ((section?.flags ?? 0) & sectionFlags.execute) !== 0 && value !== addend;
	}

	#localCalls(symbol: ElfSymbol, section: Section, relocated: Reference[]): Reference[] {
		const {symbols, starts} = this.#layoutOf(section);
		if (symbols.length === 1) return [];
		const branches = findBranches(this.elf.machine, bytesOf(symbol));
		if (!branches) return symbols.map(target => ({offset: 0, size: 0, target}));

		const taken = new Set(relocated.map(({offset}) => offset));
		return branches.flatMap(({offset, size, target: distance}) => {
			const value = symbol.value + distance;
			const target = symbols[countUpTo(starts, value) - 1];
			const isCall = target?.value === value && distance !== 0 && !taken.has(offset);
			return isCall ? [{offset, size, target}] : [];
		});
	}

	#layoutOf(section: Section): Layout {
		return this.#layouts.getOrInsertComputed(section, () => {
			const symbols = (this.#bySection.get(section) ?? []).toSorted((a, b) => a.value - b.value);
			return {symbols, starts: symbols.map(({value}) => value)};
		});
	}
}
