import {createHash} from 'node:crypto';
import {digest} from '../../support/files.ts';
import {bytesOf, type Elf, type ElfSymbol, machines} from '../elf.ts';
import {kernelSymbols} from '../kernels.ts';
import {stableName} from '../names.ts';
import {lowerDeviceCode, type OpenOptions} from '../open.ts';
import {References} from '../references.ts';
import {resolveAddresses} from './addresses.ts';
import {type Image, imagesOf} from './images.ts';
import {ptxKernels} from './ptx.ts';

/**
 * `code` is equal for two kernels that differ only in where they, and what they use, lie in their
 * objects.
 */
export type KernelCode = {name: string; architecture: string; code: string};

export async function kernelCodeOf(object: Elf, options: OpenOptions): Promise<KernelCode[]> {
	const kernels: KernelCode[] = [];
	for (const image of imagesOf(object)) {
		const {architecture} = image;
		for (const {name, code} of await codeIn(image, options))
			kernels.push({name: stableName(name), architecture, code});
	}

	return kernels;
}

async function codeIn(image: Image, options: OpenOptions) {
	if (image.kind === 'ptx')
		return ptxKernels(image.text).map(({name, code}) => ({name, code: digest(code, 40)}));
	const elf =
		image.kind === 'machine'
			? image.elf
			: await lowerDeviceCode(image.bytes, image.architecture, options);
	const references = new References(elf);
	const resourcesOf = elf.machine === machines.cuda ? cudaResources(elf) : amdResources(elf);
	return kernelSymbols(elf).map(kernel => ({
		name: kernel.name,
		code: hashKernel(references, kernel, resourcesOf(kernel)),
	}));
}

// The compiler numbers its strings and tables through the file, so only their content tells them
// apart.
const isNumbered = (name: string): boolean =>
	/^(?:$|[.$]|__unnamed_|__const\.|switch\.table)/.test(name);

/**
 * Covers the kernel, and every function and variable that it refers to, in the order in which it
 * does.
 */
function hashKernel(references: References, kernel: ElfSymbol, resources: Buffer): string {
	const hash = createHash('sha1').update(resources);
	const numbers = new Map([[kernel, 0]]);
	for (const symbol of numbers.keys()) {
		const {code, addresses} = resolveAddresses(references, symbol);
		// Data without a symbol has no known end, and is mostly text.
		const end = symbol.name === '' ? code.indexOf(0) : -1;
		hash.update(end < 0 ? code : code.subarray(0, end));
		hash.update(isNumbered(symbol.name) ? '' : `${stableName(symbol.name)} ${symbol.size}`);
		for (const {symbol: target, distance} of addresses)
			hash.update(` ${numbers.getOrInsertComputed(target, () => numbers.size)}+${distance}`);
	}

	return hash.digest('hex');
}

const entryOffset = {start: 16, end: 24};

/** A kernel's descriptor holds its needs for registers and memory, and the distance to its code. */
function amdResources({symbols}: Elf): (kernel: ElfSymbol) => Buffer {
	const byName = new Map(symbols.map(symbol => [symbol.name, symbol]));
	return ({name}) => {
		const descriptor = byName.get(`${name}.kd`);
		if (!descriptor) return Buffer.alloc(0);
		return Buffer.from(bytesOf(descriptor)).fill(0, entryOffset.start, entryOffset.end);
	};
}

/** A kernel has sections of its own for its parameters, its literals and its shared memory. */
function cudaResources({sections}: Elf): (kernel: ElfSymbol) => Buffer {
	const byName = new Map(sections.map(section => [section.name, section]));
	return ({name}) => {
		const own = ['constant0', 'constant2', 'shared'].map(kind => byName.get(`.nv.${kind}.${name}`));
		return Buffer.from(own.map(section => section && [section.size, digest(section.data)]).join());
	};
}
