import fs from 'node:fs';
import path from 'node:path';
import {imagesOf} from '../objects/device/images.ts';
import {Elf, type ElfSymbol, Unreadable} from '../objects/elf.ts';
import {kernelSymbols} from '../objects/kernels.ts';
import {References} from '../objects/references.ts';
import type {Compile} from '../plan/types.ts';
import {cached, groupBy, sum} from '../support/collections.ts';
import {isFile} from '../support/files.ts';

/**
 * For each instance of a shard, the bytes of code that it put into the object: its kernels, or
 * where there are none, its functions. A shard's time is known only as a whole, and these say who
 * took it.
 */
export function codeSizesOf({job, command}: Compile, buildPath: string): number[] | undefined {
	const object = path.resolve(buildPath, command.output);
	const hasRoots = job.kind === 'shard' && job.items[0]?.source.format.standIn === 'dispatcher';
	if (!hasRoots || !isFile(object)) return undefined;
	try {
		const ids = job.items.map(item => item.instance.id);
		return codeSizesIn(new Elf(fs.readFileSync(object)), ids);
	} catch (error) {
		if (error instanceof Unreadable) return undefined;
		throw error;
	}
}

/** A shard has a function of this name and the id for each instance. */
const rootPrefix = 'shard_tui_use_';

/** Code that several instances reach is shared out evenly among them. */
function codeSizesIn(elf: Elf, ids: string[]): number[] | undefined {
	const references = new References(elf);
	const roots = elf.symbols.filter(({name}) => name.includes(rootPrefix));
	const bytesOf = sizeReader(elf);
	const reached = ids.map(id => {
		const own = roots.filter(({name}) => name.includes(rootPrefix + id));
		return [...references.reach(own)].filter(symbol => bytesOf(symbol) > 0);
	});

	const users = groupBy(reached.flat(), symbol => symbol);
	const shareOf = (symbol: ElfSymbol): number => bytesOf(symbol) / (users.get(symbol)?.length ?? 1);
	const sizes = reached.map(symbols => Math.round(sum(symbols, shareOf)));
	return sizes.some(size => size > 0) ? sizes : undefined;
}

/** In the host's code, a kernel is launched through a symbol of its own name. */
function sizeReader(elf: Elf): (symbol: ElfSymbol) => number {
	const kernels = new Map<string, number>();
	for (const image of imagesOf(elf)) {
		if (image.kind !== 'ptx' && image.kind !== 'intermediate') {
			for (const {name, size} of kernelSymbols(image.elf)) cached(kernels, name, () => size);
		}
	}
	if (kernels.size > 0) return ({name}) => kernels.get(name) ?? 0;
	return ({kind, size}) => (kind === 'function' ? size : 0);
}
