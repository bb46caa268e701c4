import path from 'node:path';
import {type Evidence, typicalHeaderBytes} from '../cost/guess.ts';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {SourceTree} from '../lists/source-tree.ts';
import type {Flags} from '../model/compile.ts';
import type {Compiled} from '../plan/workload.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {toolchainReader} from '../project/toolchain.ts';
import {median} from '../support/collections.ts';
import {isFile} from '../support/files.ts';

export type EvidenceReader = (compiled: Compiled) => Evidence;

/** Following includes is the dearest part of pricing, so a large project is only sampled. */
const mostSamples = 16;
/** More than this changes no guess. */
const enoughBytes = 2 * typicalHeaderBytes;

/** One file stands for those in its directory that have its flags. */
export function evidenceReader(root: string, build: BuildDirectory | undefined): EvidenceReader {
	const toolchainOf = toolchainReader(build);
	// A tree of its own, because what the project's tree reads counts as an input of the shards.
	const tree = new SourceTree(root);
	const byFlags = new Map<Flags | undefined, Map<string, number>>();
	const samples: number[] = [];

	function sample({file, flags}: Compiled): number {
		if (!flags || samples.length >= mostSamples || !isFile(file)) {
			return median(samples) ?? typicalHeaderBytes;
		}
		const bytes = includedBytes(tree, file, flags);
		samples.push(bytes);
		return bytes;
	}

	return compiled => {
		const {file, flags} = compiled;
		const byDirectory = byFlags.getOrInsertComputed(flags, () => new Map());
		const headerBytes = byDirectory.getOrInsertComputed(path.dirname(file), () => sample(compiled));
		return {toolchain: toolchainOf(flags, file), headerBytes};
	};
}

function includedBytes(tree: SourceTree, file: string, flags: Flags): number {
	const directories = [...flags.includeDirectories, ...flags.systemIncludeDirectories];
	let bytes = 0;
	try {
		for (const header of tree.closure(file, directories)) {
			bytes += tree.text(header).length;
			if (bytes >= enoughBytes) break;
		}
	} catch (error) {
		// What cannot be read is left out of a guess.
		if (!(error instanceof NotUnderstood)) throw error;
	}
	return bytes;
}
