import {inflateSync, zstdDecompressSync} from 'node:zlib';
import {Unreadable} from '../elf.ts';

export type Method = 'zlib' | 'zstd' | 'lz4';

const decoders: Record<Method, (packed: Buffer, size: number) => Buffer> = {
	zlib: packed => inflateSync(packed),
	zstd: packed => zstdDecompressSync(packed),
	lz4: decodeLz4Block,
};

export function unpack(method: Method, packed: Buffer, size: number): Buffer {
	try {
		const bytes = decoders[method](packed, size);
		if (bytes.length === size) return bytes;
	} catch {
		// Each decoder has its own errors for bad input, and they all mean the same here.
	}

	throw new Unreadable(`its ${method}-compressed device code is damaged`);
}

/** A block is a run of sequences: some literal bytes, then a copy of earlier output. */
function decodeLz4Block(packed: Buffer, size: number): Buffer {
	const output = Buffer.alloc(size);
	let read = 0;
	let written = 0;
	const readLength = (nibble: number): number => {
		let length = nibble;
		for (let more = nibble === 15; more; read++) {
			length += packed.readUInt8(read);
			more = packed.readUInt8(read) === 255;
		}

		return length;
	};

	while (written < size) {
		const token = packed.readUInt8(read++);
		const literals = readLength(token >> 4);
		written += packed.copy(output, written, read, read + literals);
		read += literals;
		if (written === size) break;
		const distance = packed.readUInt16LE(read);
		read += 2;
		// Byte by byte, since a copy may overlap what it writes.
		for (const end = written + readLength(token & 15) + 4; written < end; written++)
			output.writeUInt8(output.readUInt8(written - distance), written);
	}

	return output;
}
