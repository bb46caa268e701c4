import {range} from '../../support/collections.ts';
import {readSize, readString, slice, Unreadable} from '../elf.ts';
import {unpack} from './compression.ts';

/**
 * The device code for one architecture. `load` decompresses it, which most callers can do without.
 */
export type Packed = {architecture: string; isPtx: boolean; load: () => Buffer};

export const bundleMagic = '__CLANG_OFFLOAD_BUNDLE__';

const startsWith = (bytes: Buffer, magic: string): boolean =>
	bytes.toString('latin1', 0, magic.length) === magic;

/** clang's offload bundle, as in `.hip_fatbin`. */
export function readBundle(bytes: Buffer): Packed[] {
	if (startsWith(bytes, 'CCOB')) return readBundle(unpackBundle(bytes));
	if (!startsWith(bytes, bundleMagic))
		throw new Unreadable('its offload bundle is of no known kind');
	const entries: Packed[] = [];
	let position = bundleMagic.length + 8;
	for (let left = readSize(bytes, bundleMagic.length); left > 0; left--) {
		const content = slice(bytes, readSize(bytes, position), readSize(bytes, position + 8));
		const id = slice(bytes, position + 24, readSize(bytes, position + 16));
		entries.push(...bundleEntry(id.toString(), content));
		position += 24 + id.length;
	}

	return entries;
}

/** An id reads like `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`. */
export function bundleEntry(id: string, content: Buffer): Packed[] {
	if (id.startsWith('host-') || content.length === 0) return [];
	const architecture = /(?:gfx|sm_|amdgcnspirv).*/.exec(id)?.[0] ?? id;
	return [{architecture, isPtx: false, load: () => content}];
}

/**
 * Version 2 adds the size of the whole, and version 3 widens both sizes. A hash of 8 bytes ends the
 * header.
 */
function unpackBundle(bytes: Buffer): Buffer {
	const version = bytes.readUInt16LE(4);
	const method = bytes.readUInt16LE(6) === 0 ? 'zlib' : 'zstd';
	if (version === 1) return unpack(method, bytes.subarray(20), bytes.readUInt32LE(8));
	if (version === 2)
		return unpack(method, bytes.subarray(24, bytes.readUInt32LE(8)), bytes.readUInt32LE(12));
	if (version === 3)
		return unpack(method, bytes.subarray(32, readSize(bytes, 8)), readSize(bytes, 16));
	throw new Unreadable(`its compressed offload bundle has the unknown version ${version}`);
}

/**
 * LLVM's offload binaries, which clang's new driver puts one after another in `.llvm.offloading`.
 */
export function readOffloadBinaries(bytes: Buffer): Packed[] {
	if (bytes.length === 0) return [];
	if (!startsWith(bytes, '\x10\xFF\x10\xAD') || bytes.readUInt32LE(4) !== 1)
		throw new Unreadable('its offload binary is of no known kind');
	const entry = readSize(bytes, 16);
	const strings = readSize(bytes, entry + 8);
	const pairs = slice(bytes, strings, readSize(bytes, entry + 16) * 16);
	const textAt = (offset: number): string => readString(bytes, readSize(pairs, offset));
	const pair = range(pairs.length / 16).find(index => textAt(index * 16) === 'arch');
	const content = slice(bytes, readSize(bytes, entry + 24), readSize(bytes, entry + 32));
	const architecture = pair === undefined ? 'unknown' : textAt(pair * 16 + 8);
	const next = Math.ceil(Math.max(readSize(bytes, 8), entry + 1) / 8) * 8;
	const own = startsWith(content, fatbinMagic)
		? readFatbin(content)
		: [{architecture, isPtx: false, load: () => content}];
	return [...own, ...readOffloadBinaries(bytes.subarray(next))];
}

const fatbinMagic = '\x50\xED\x55\xBA';
const fatbinEntry = {ptx: 1, smallestHeader: 64, lz4: 0x2000, zstd: 0x8000};

/**
 * NVIDIA's fat binaries, as in `.nv_fatbin`. The layout is not documented; it is the one that
 * cuobjdump shows.
 */
export function readFatbin(bytes: Buffer): Packed[] {
	if (bytes.every(byte => byte === 0)) return [];
	if (!startsWith(bytes, fatbinMagic)) throw new Unreadable('its fat binary is of no known kind');
	const headerSize = Math.max(16, bytes.readUInt16LE(6));
	const body = slice(bytes, headerSize, readSize(bytes, 8));
	const entries: Packed[] = [];
	for (let position = 0; position < body.length;) {
		const header = slice(body, position, body.readUInt32LE(position + 4));
		if (header.length < fatbinEntry.smallestHeader) throw new Unreadable('it is damaged');
		const content = slice(body, position + header.length, readSize(header, 8));
		const isPtx = header.readUInt16LE(0) === fatbinEntry.ptx;
		const architecture = `${isPtx ? 'compute' : 'sm'}_${header.readUInt32LE(28)}`;
		entries.push({architecture, isPtx, load: () => unpackFatbinEntry(header, content)});
		position += header.length + content.length;
	}

	return [...entries, ...readFatbin(bytes.subarray(headerSize + body.length))];
}

function unpackFatbinEntry(header: Buffer, content: Buffer): Buffer {
	const flags = header.readUInt32LE(40);
	if ((flags & (fatbinEntry.lz4 | fatbinEntry.zstd)) === 0) return content;
	const packed = content.subarray(0, header.readUInt32LE(16));
	return unpack(flags & fatbinEntry.zstd ? 'zstd' : 'lz4', packed, readSize(header, 56));
}
