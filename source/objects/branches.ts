import {machines} from './elf.ts';

/**
 * An operand that holds a distance. `target` counts from the start of the code, as `offset` does.
 */
export type Branch = {offset: number; size: number; target: number};

/**
 * The assembler resolves a call within one section itself, and leaves no relocation. This finds
 * every place that looks like one, without decoding the instructions. Undefined for a machine that
 * is not known here.
 */
export function findBranches(machine: number, code: Buffer): Branch[] | undefined {
	if (machine === machines.x86) return findX86Branches(code);
	return machine === machines.arm ? findArmBranches(code) : undefined;
}

const x86 = {call: 0xe8, jump: 0xe9, shortJump: 0xeb, loadAddress: 0x8d, escape: 0x0f};

function findX86Branches(code: Buffer): Branch[] {
	const branches: Branch[] = [];
	for (let offset = 1; offset < code.length; offset++) {
		const last = code.readUInt8(offset - 1);
		const previous = code[offset - 2];
		const isLong =
			last === x86.call ||
			last === x86.jump ||
			(previous === x86.escape && last >> 4 === 8) ||
			(previous === x86.loadAddress && isRelativeOperand(last));
		if (isLong && offset + 4 <= code.length)
			branches.push({offset, size: 4, target: offset + 4 + code.readInt32LE(offset)});
		else if (last === x86.shortJump)
			branches.push({offset, size: 1, target: offset + 1 + code.readInt8(offset)});
	}

	return branches;
}

const isRelativeOperand = (modifier: number): boolean => (modifier & 0xc7) === 5;

function findArmBranches(code: Buffer): Branch[] {
	const branches: Branch[] = [];
	for (let offset = 0; offset + 4 <= code.length; offset += 4) {
		const word = code.readInt32LE(offset);
		const isBranchOrCall = (word & 0x7c000000) === 0x14000000;
		if (isBranchOrCall) branches.push({offset, size: 4, target: offset + ((word << 6) >> 4)});
	}

	return branches;
}

const immediateSizes = new Map([
	...[0x6b, 0x80, 0x83, 0xc0, 0xc1, 0xc6].map(opcode => [opcode, 1] as const),
	...[0x69, 0x81, 0xc7].map(opcode => [opcode, 4] as const),
]);
const testSizes = new Map([
	[0xf6, 1],
	[0xf7, 4],
]);
const halfSizePrefix = 0x66;

/**
 * x86 counts a distance from the end of the instruction. This is how far that lies from the operand
 * at `offset`.
 */
export function distanceToNextInstruction(code: Buffer, offset: number): number {
	const modifier = code[offset - 1] ?? 0;
	const opcode = code[offset - 2] ?? 0;
	if (!isRelativeOperand(modifier)) return 4;
	const size = immediateSizes.get(opcode) ?? (modifier === 5 ? testSizes.get(opcode) : 0) ?? 0;
	return 4 + (size === 4 && code[offset - 3] === halfSizePrefix ? 2 : size);
}
