import fs from 'node:fs';
import path from 'node:path';
import {imagesOf} from '../objects/device/images.ts';
import {Elf, type ElfSymbol, Unreadable} from '../objects/elf.ts';
import {kernelNameOf, kernelSymbols} from '../objects/kernels.ts';
import {References} from '../objects/references.ts';
import type {Compile, Item, Job} from '../plan/types.ts';
import {groupBy, sum, unique} from '../support/collections.ts';
import {isFile} from '../support/files.ts';

/**
 * For each instance of a compile, the bytes of code that it put into the object, or 0 where that
 * does not show. A compile's time is known only as a whole, and these say who took it.
 */
export function codeSizesOf({job, command}: Compile, buildPath: string): number[] | undefined {
	const object = path.resolve(buildPath, command.output);
	const rootNames = job.items.flatMap(item => rootNameOf(item, job.kind) ?? []);
	if (rootNames.length === 0 || !isFile(object)) return undefined;
	try {
		const sizes = sizesByRootName(new Elf(fs.readFileSync(object)), rootNames);
		return sizes.size > 0 ? rootNames.map(name => sizes.get(name) ?? 0) : undefined;
	} catch (error) {
		if (error instanceof Unreadable) return undefined;
		throw error;
	}
}

/**
 * A part of the mangled names of the functions from which an instance's code is reached. A shard
 * has one for each row. Statements are told apart only by their template.
 */
function rootNameOf({source, instance}: Item, kind: Job['kind']): string | undefined {
	const {standIn} = source.format;
	if (standIn === 'remainder') return `${instance.kernel.length}${instance.kernel}I`;
	return standIn === 'dispatcher' && kind === 'shard' ? `shard_tui_use_${instance.id}` : undefined;
}

/** For one instance with each name. Code that several reach is shared out evenly among them. */
function sizesByRootName(elf: Elf, rootNames: string[]): Map<string, number> {
	const references = new References(elf);
	const functions = elf.symbols.filter(({kind, isDefined}) => kind === 'function' && isDefined);
	const kernels = kernelSymbolsIn(elf);
	const counted = kernels.length > 0 ? kernels : functions;
	const bytes = new Map(counted.map(({name, size}) => [name, size]));

	const users = new Map<string, number>();
	const reached = new Map<string, string[]>();
	for (const [rootName, instances] of groupBy(rootNames, name => name)) {
		const isNamedAfterRoot = ({name}: ElfSymbol): boolean => name.includes(rootName);
		const roots = functions.filter(isNamedAfterRoot);
		if (roots.length === 0) continue;
		// A kernel that takes a lambda has another name on the host, but names the lambda's function.
		const symbols = [...references.reach(roots), ...kernels.filter(isNamedAfterRoot)];
		const code = unique(symbols.map(({name}) => kernelNameOf(name))).filter(name =>
			bytes.has(name),
		);
		for (const name of code) users.set(name, (users.get(name) ?? 0) + instances.length);
		reached.set(rootName, code);
	}

	const shareOf = (name: string): number => (bytes.get(name) ?? 0) / (users.get(name) ?? 1);
	const sizeOf = (code: string[]): number => Math.max(1, Math.round(sum(code, shareOf)));
	return new Map(Array.from(reached, ([rootName, code]) => [rootName, sizeOf(code)]));
}

const kernelSymbolsIn = (elf: Elf): ElfSymbol[] =>
	imagesOf(elf).flatMap(image =>
		image.kind === 'ptx' || image.kind === 'intermediate' ? [] : kernelSymbols(image.elf),
	);
