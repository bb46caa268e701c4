import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import {isInside, readTextIfPresent} from '../support/files.ts';
import {statePaths} from './paths.ts';
import type {StoredPlan, SwappedSource} from './stored-plan.ts';

/**
 * The compile commands as they would be without the overlay. A stand-in has its original's flags
 * and place. Merged sources have those of their swap's first shard file.
 */
export function withoutOverlay(
	commands: CompileCommand[],
	plan: StoredPlan | undefined,
	buildPath: string,
): CompileCommand[] {
	const {sources: directory} = statePaths(buildPath);
	const swapped = readSwappedNames(buildPath);
	const replaced = new Map<string, SwappedSource[]>();
	for (const {sources, shardFiles} of plan?.swaps ?? []) {
		for (const source of sources) replaced.set(source.standIn, [source]);
		const merged = sources.filter(source => source.isMerged && swapped.has(source.standIn));
		if (shardFiles[0]) replaced.set(shardFiles[0].name, merged);
	}
	return commands.flatMap(command => {
		if (!isInside(directory, command.file)) return [command];
		const sources = replaced.get(path.basename(command.file)) ?? [];
		const originals = sources.flatMap(source => source.originals);
		return originals.map(({file, spelledFile = file, output}) => ({
			...command,
			file,
			spelledFile,
			output,
		}));
	});
}

/** The hook leaves out a planned source that has left its target or has new flags. */
export function readSwappedNames(buildPath: string): Set<string> {
	const text = readTextIfPresent(statePaths(buildPath).swapped) ?? '';
	return new Set(text.split('\n').filter(Boolean));
}
