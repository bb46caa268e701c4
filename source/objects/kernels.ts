import fs from 'node:fs';
import {type Image, imagesOf} from './device/images.ts';
import {ptxKernels} from './device/ptx.ts';
import {Elf, type ElfSymbol, machines} from './elf.ts';

/** `name` is mangled, and `bytes` is the size of its code. */
export type Kernel = {name: string; architecture: string; bytes: number};

/** The kernels of an object file, once for each architecture. Intermediate code has none yet. */
export const kernelsOf = (object: string): Kernel[] =>
	imagesOf(new Elf(fs.readFileSync(object))).flatMap(kernelsIn);

function kernelsIn(image: Image): Kernel[] {
	const {architecture} = image;
	if (image.kind === 'intermediate') return [];
	if (image.kind === 'ptx')
		return ptxKernels(image.text).map(({name, code}) => ({name, architecture, bytes: code.length}));
	return kernelSymbols(image.elf).map(({name, size}) => ({name, architecture, bytes: size}));
}

const cudaEntryFlag = 0x10;

/** A cubin flags its kernels. In an AMD code object each has a descriptor, named after it. */
export function kernelSymbols({machine, symbols}: Elf): ElfSymbol[] {
	const functions = symbols.filter(({kind, isDefined}) => kind === 'function' && isDefined);
	if (machine === machines.cuda)
		return functions.filter(({machineFlags}) => (machineFlags & cudaEntryFlag) !== 0);
	const names = new Set(symbols.map(({name}) => name));
	return functions.filter(({name}) => names.has(`${name}.kd`));
}

const stubPrefix = '__device_stub_';
const stubVariable = new RegExp(String.raw`^_ZZL?(\d+)(${stubPrefix}.*)E8__handle$`);

/**
 * The name of the kernel for which a host symbol may stand. Mostly both have one name. CUDA 13
 * renames a template on the host, but its launch stub holds the name, and one variable `__handle`.
 */
export function kernelNameOf(hostName: string): string {
	const [, length, rest] = stubVariable.exec(hostName) ?? [];
	return rest?.slice(stubPrefix.length, Number(length)) ?? hostName;
}
