import {Elf, isElf, type Section, withinBounds} from '../elf.ts';
import {
	bundleEntry,
	bundleMagic,
	type Packed,
	readBundle,
	readFatbin,
	readOffloadBinaries,
} from './containers.ts';

/**
 * An object's device code for one architecture. Intermediate code becomes machine code only in the
 * link.
 */
export type Image = {architecture: string} & (
	| {kind: 'machine'; elf: Elf}
	| {kind: 'ptx'; text: string}
	| {kind: 'intermediate'; bytes: Buffer}
);

/** PTX is left out where the object also has the machine code that was made from it. */
export function imagesOf(object: Elf): Image[] {
	return withinBounds(() => {
		const all = object.sections.flatMap(packedIn);
		const architectures = new Set(all.map(({architecture}) => architecture));
		return all
			.filter(({isPtx, architecture}) => {
				return !isPtx || !architectures.has(architecture.replace('compute', 'sm'));
			})
			.map(openImage);
	});
}

function packedIn({name, data}: Section): Packed[] {
	if (data.length === 0) return [];
	if (name === '.hip_fatbin') return readBundle(data);
	if (name === '.nv_fatbin' || name === '__nv_relfatbin') return readFatbin(data);
	if (name === '.llvm.offloading') return readOffloadBinaries(data);
	// With -fgpu-rdc, each entry of the bundle is a section of its own.
	return name.startsWith(bundleMagic) ? bundleEntry(name.slice(bundleMagic.length), data) : [];
}

function openImage({architecture, isPtx, load}: Packed): Image {
	const bytes = load();
	if (isPtx) return {architecture, kind: 'ptx', text: bytes.toString()};
	return isElf(bytes)
		? {architecture, kind: 'machine', elf: new Elf(bytes)}
		: {architecture, kind: 'intermediate', bytes};
}
