import {digest} from '../support/files.ts';
import {bytesOf, type ElfSymbol} from './elf.ts';
import {stableName} from './names.ts';
import type {References} from './references.ts';

/**
 * Host code, apart from where it lies. Inlining changes `shape`, its size and what it refers to.
 * Equal shapes with other `bytes` come from other constants or operators.
 */
export type Fingerprint = {shape: string; bytes: string};

export function fingerprintOf(references: References, symbols: ElfSymbol[]): Fingerprint {
	const shapes: string[] = [];
	const contents: Buffer[] = [];
	for (const symbol of symbols) {
		const content = Buffer.from(bytesOf(symbol));
		shapes.push(String(symbol.size));
		for (const {offset, size, target} of references.from(symbol)) {
			content.subarray(offset, offset + size).fill(0);
			// Compilers number their local symbols through the file.
			shapes.push(target.binding === 'local' ? 'local' : stableName(target.name));
		}

		contents.push(content);
	}

	return {shape: digest(shapes.join()), bytes: digest(Buffer.concat(contents))};
}
