import {bytesOf, type ElfSymbol, machines, recordOffsets, type Section} from '../elf.ts';
import type {References} from '../references.ts';

/** A symbol and a distance from its start. */
export type Address = {symbol: ElfSymbol; distance: number};

/**
 * A function's code with the operands cleared that depend on where things lie, and what they
 * pointed to.
 */
export type Resolved = {code: Buffer; addresses: Address[]};

export function resolveAddresses(references: References, symbol: ElfSymbol): Resolved {
	const code = Buffer.from(bytesOf(symbol));
	const relocated = resolveRelocations(references, symbol, code);
	if (symbol.kind !== 'function') return {code, addresses: relocated};
	const linked =
		references.elf.machine === machines.cuda
			? resolveConstantBanks(references, code)
			: resolveProgramCounters(references, symbol, code);
	return {code, addresses: [...relocated, ...linked]};
}

function resolveRelocations(references: References, symbol: ElfSymbol, code: Buffer): Address[] {
	const {section, value, size} = symbol;
	if (!section) return [];
	const isLinked = section.address > 0;
	return references.elf
		.relocationsOf(isLinked ? undefined : section)
		.filter(({offset}) => offset >= value && offset < value + size)
		.flatMap(({offset, symbol: target, addend}) => {
			if (isLinked) code.subarray(offset - value, offset - value + 8).fill(0);
			if (target.kind === 'section' && target.section)
				return [addressIn(references, target.section, addend)];
			return target.name ? [{symbol: target, distance: addend}] : locate(references, addend);
		});
}

function addressIn(references: References, section: Section, value: number): Address {
	const symbol = references.symbolAt(section, value);
	return {symbol, distance: value - symbol.value};
}

function locate(references: References, value: number): Address[] {
	const section = references.elf.sections.find(
		({address, size}) => address > 0 && address <= value && value < address + size,
	);
	if (!section) return [];
	const address = addressIn(references, section, value);
	if (section.name !== '.got') return [address];
	const slot = {...address.symbol, size: 8};
	return resolveRelocations(references, slot, Buffer.alloc(slot.size));
}

// The opcodes of s_getpc_b64 in gfx9, gfx10 and later processors.
const getProgramCounter = new Set([0x1c, 0x1f, 0x47].map(opcode => 0xbe800000 + (opcode << 8)));
const withoutRegister = (word: number): number => (word & 0xff80ffff) >>> 0;
const addLiteral = {low: 0x8000ff00, high: 0x8200ff00};
const isAddition = (code: Buffer, offset: number, kind: number): boolean =>
	offset + 8 <= code.length && (code.readUInt32LE(offset) & 0xff80ff00) >>> 0 === kind;

/** AMD code finds data and functions by adding two literals to the program counter. */
function resolveProgramCounters(
	references: References,
	symbol: ElfSymbol,
	code: Buffer,
): Address[] {
	if (!symbol.section?.address) return [];
	const addresses: Address[] = [];
	for (let offset = 0; offset + 4 <= code.length; offset += 4) {
		if (!getProgramCounter.has(withoutRegister(code.readUInt32LE(offset)))) continue;
		const next = offset + 4;
		// Some processors need an instruction or two in between.
		const low = [next, next + 4, next + 8].find(place => isAddition(code, place, addLiteral.low));
		if (low === undefined) continue;
		const high = [low + 8, low + 12].find(place => isAddition(code, place, addLiteral.high));
		const [address] = locate(references, symbol.value + next + code.readInt32LE(low + 4));
		if (!address) continue;
		addresses.push(address);
		code.writeInt32LE(0, low + 4);
		if (high !== undefined) code.writeInt32LE(0, high + 4);
	}

	return addresses;
}

const instructionSize = 16;
const banks = {constants: 3, addresses: 4};
// Bits 9 to 11 of an opcode tell the kinds of its operands. These two have one in a constant bank.
const formsWithBank = new Set([3, 5]);
const loadUniformConstant = 0x7ac;

/**
 * A cubin's kernels share two banks of constant memory: one of `__constant__` variables, and one of
 * addresses.
 */
function resolveConstantBanks(references: References, code: Buffer): Address[] {
	const sections = new Map(
		Object.values(banks).map(bank => [bank, references.elf.section(`.nv.constant${bank}`)]),
	);
	return recordOffsets(code, instructionSize).flatMap(start => {
		const opcode = code.readUInt16LE(start) & 0xfff;
		const operand = code.readUInt32LE(start + 4);
		const bank = (operand >> 22) & 31;
		const section = sections.get(bank);
		if (!section || !formsWithBank.has(opcode >> 9)) return [];

		const shift = opcode === loadUniformConstant ? 5 : 6;
		const field = (1 << 22) - (1 << shift);
		const offset = (operand & field) >> shift;
		const found =
			bank === banks.constants
				? [addressIn(references, section, offset)]
				: addressInSlot(references, section, offset);
		if (found.length > 0) code.writeInt32LE(operand & ~field, start + 4);
		return found;
	});
}

function addressInSlot({elf}: References, bank: Section, offset: number): Address[] {
	const half = offset % 8;
	return elf
		.relocationsOf(bank)
		.filter(relocation => relocation.offset === offset - half)
		.map(({symbol, addend}) => ({symbol, distance: addend + half}));
}
