import {range} from '../support/collections.ts';

/**
 * An object, or a part of one, in a format that is not known here. The message ends a sentence
 * about it.
 */
export class Unreadable extends Error {}

export type Section = {
	index: number;
	name: string;
	type: number;
	flags: number;
	address: number;
	size: number;
	link: number;
	info: number;
	/** Empty for a section that takes no room in the file. */
	data: Buffer;
};

export type ElfSymbol = {
	name: string;
	value: number;
	size: number;
	kind: 'function' | 'data' | 'section' | 'other';
	binding: 'local' | 'global' | 'weak';
	isHidden: boolean;
	isDefined: boolean;
	/** The bits of `st_other` whose meaning depends on the machine. */
	machineFlags: number;
	/** Undefined also for absolute and common symbols. */
	section: Section | undefined;
};

export type Relocation = {offset: number; type: number; symbol: ElfSymbol; addend: number};

export const machines = {x86: 62, arm: 183, cuda: 190, amdgpu: 224};
export const sectionFlags = {write: 1, allocate: 2, execute: 4, strings: 0x20, group: 0x200};

const sectionTypes = {symbols: 2, rela: 4, noBits: 8, rel: 9, dynamicSymbols: 11, indices: 18};
const firstReservedIndex = 0xff00;
const extendedIndex = 0xffff;
const sectionHeaderSize = 64;
const symbolSize = 24;

// Common and thread-local symbols are data, and an indirect function is a function.
const kinds: Record<number, ElfSymbol['kind']> = {
	1: 'data',
	2: 'function',
	3: 'section',
	5: 'data',
	6: 'data',
	10: 'function',
};
// GNU's unique binding, which gcc gives to inline variables, links like a weak one.
const bindings: Record<number, ElfSymbol['binding']> = {0: 'local', 1: 'global'};

export const isElf = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === '\x7FELF';

/** A 64-bit little-endian ELF file: a host object, an AMD code object or a cubin. */
export class Elf {
	readonly machine: number;
	readonly sections: Section[];
	readonly symbols: ElfSymbol[];
	readonly #symbolTables = new Map<Section, ElfSymbol[]>();
	readonly #relocationTables = new Map<number, Section[]>();
	readonly #relocations = new Map<number, Relocation[]>();

	constructor(bytes: Buffer) {
		if (!isElf(bytes)) throw new Unreadable('it is not an ELF file');
		if (bytes[4] !== 2 || bytes[5] !== 1) throw new Unreadable('it is not 64-bit little-endian');
		this.sections = withinBounds(() => readSections(bytes));
		this.machine = bytes.readUInt16LE(18);
		for (const section of this.sections) {
			if (section.type === sectionTypes.rela || section.type === sectionTypes.rel)
				this.#relocationTables.getOrInsertComputed(section.info, () => []).push(section);
		}

		const table =
			this.sections.find(({type}) => type === sectionTypes.symbols) ??
			this.sections.find(({type}) => type === sectionTypes.dynamicSymbols);
		this.symbols = table ? withinBounds(() => this.#symbolsIn(table)) : [];
	}

	section(name: string): Section | undefined {
		return this.sections.find(section => section.name === name);
	}

	/** By offset. Without a section, those that a loader applies to a linked file. */
	relocationsOf(section?: Section): Relocation[] {
		const index = section?.index ?? 0;
		return this.#relocations.getOrInsertComputed(index, () =>
			(this.#relocationTables.get(index) ?? [])
				.flatMap(table => withinBounds(() => this.#relocationsIn(table)))
				.sort((a, b) => a.offset - b.offset),
		);
	}

	#relocationsIn({type, link, data}: Section): Relocation[] {
		const symbols = this.#symbolsIn(itemAt(this.sections, link));
		const hasAddends = type === sectionTypes.rela;
		return recordOffsets(data, hasAddends ? 24 : 16).map(start => ({
			offset: readSize(data, start),
			type: data.readUInt32LE(start + 8),
			symbol: itemAt(symbols, data.readUInt32LE(start + 12)),
			addend: hasAddends ? Number(data.readBigInt64LE(start + 16)) : 0,
		}));
	}

	#symbolsIn(table: Section): ElfSymbol[] {
		return this.#symbolTables.getOrInsertComputed(table, () => readSymbols(table, this.sections));
	}
}

function readSections(bytes: Buffer): Section[] {
	const table = readSize(bytes, 40);
	// Counts that do not fit the file's header are in the first section's.
	const count = bytes.readUInt16LE(60) || readSize(bytes, table + 32);
	const shortIndex = bytes.readUInt16LE(62);
	const namesIndex = shortIndex === extendedIndex ? bytes.readUInt32LE(table + 40) : shortIndex;
	const headers = slice(bytes, table, count * sectionHeaderSize);
	const dataOf = (start: number): Buffer =>
		slice(bytes, readSize(headers, start + 24), readSize(headers, start + 32));
	const names = dataOf(namesIndex * sectionHeaderSize);

	return recordOffsets(headers, sectionHeaderSize).map((start, index) => {
		const type = headers.readUInt32LE(start + 4);
		const name = readString(names, headers.readUInt32LE(start));
		// Relocatable cubins give their zeroed memory types of their own.
		const isEmpty = index === 0 || type === sectionTypes.noBits || zeroedInCubins.test(name);
		return {
			index,
			name,
			type,
			flags: headers.readUInt32LE(start + 8),
			address: readSize(headers, start + 16),
			size: readSize(headers, start + 32),
			link: headers.readUInt32LE(start + 40),
			info: headers.readUInt32LE(start + 44),
			data: isEmpty ? noBytes : dataOf(start),
		};
	});
}

const noBytes = Buffer.alloc(0);
const zeroedInCubins = /^\.nv\.(?:merc\.nv\.)?(?:global$|shared\.|local\.)/;

function readSymbols({index, link, data}: Section, sections: Section[]): ElfSymbol[] {
	const names = itemAt(sections, link).data;
	const indices = sections.find(
		other => other.type === sectionTypes.indices && other.link === index,
	);
	const sectionAt = (shortIndex: number, position: number): Section | undefined => {
		if (shortIndex === extendedIndex && indices)
			return itemAt(sections, indices.data.readUInt32LE(position * 4));
		const isOrdinary = shortIndex > 0 && shortIndex < firstReservedIndex;
		return isOrdinary ? itemAt(sections, shortIndex) : undefined;
	};

	return recordOffsets(data, symbolSize).map((start, position) => {
		const info = data.readUInt8(start + 4);
		const other = data.readUInt8(start + 5);
		const shortIndex = data.readUInt16LE(start + 6);
		const visibility = other & 3;
		return {
			name: readString(names, data.readUInt32LE(start)),
			value: readSize(data, start + 8),
			size: readSize(data, start + 16),
			kind: kinds[info & 15] ?? 'other',
			binding: bindings[info >> 4] ?? 'weak',
			isHidden: visibility === 1 || visibility === 2,
			isDefined: shortIndex !== 0,
			machineFlags: other & ~3,
			section: sectionAt(shortIndex, position),
		};
	});
}

/** A symbol's own code or data. */
export function bytesOf({section, value, size}: Pick<ElfSymbol, 'section' | 'value' | 'size'>) {
	if (!section) return noBytes;
	const start = value - section.address;
	return section.data.subarray(start, start + size);
}

/**
 * Whether the program can change it. The loader writes `.data.rel.ro` once, and then protects it.
 */
export const isWritable = ({flags, name}: Section): boolean =>
	(flags & sectionFlags.write) !== 0 && !/^\.l?data\.rel\.ro/.test(name);

export const readSize = (bytes: Buffer, offset: number): number =>
	bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32;

export function readString(bytes: Buffer, offset: number): string {
	const end = bytes.indexOf(0, offset);
	return bytes.toString('utf8', offset, end < 0 ? bytes.length : end);
}

export function slice(bytes: Buffer, start: number, size: number): Buffer {
	if (start + size > bytes.length) throw new Unreadable('it is cut short');
	return bytes.subarray(start, start + size);
}

/** Turns a read past the end of a buffer into the error for a damaged file. */
export function withinBounds<Result>(read: () => Result): Result {
	try {
		return read();
	} catch (error) {
		throw error instanceof RangeError ? new Unreadable('it is damaged') : error;
	}
}

export const recordOffsets = (table: Buffer, size: number): number[] =>
	range(Math.floor(table.length / size)).map(index => index * size);

function itemAt<Item>(items: Item[], index: number): Item {
	const item = items[index];
	if (item === undefined) throw new Unreadable('it is damaged');
	return item;
}
