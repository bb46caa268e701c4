import {mayHoldLists} from '../lists/formats.ts';
import type {Skipped} from '../lists/types.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Project} from './load.ts';

export type WholeCompile = Pick<Skipped, 'file' | 'line' | 'reason' | 'fix'> & {
	command: CompileCommand;
	/** `skipped` holds a list that cannot be sharded, and `ordinary` holds none. */
	kind: 'skipped' | 'ungenerated' | 'pending' | 'ordinary';
};

type Found = Pick<
	Project,
	'sources' | 'skipped' | 'pending' | 'splitFrom' | 'ungenerated' | 'originalCommands'
>;

/** Every selected compile that belongs to no source, with the reason. */
export function findWholeCompiles(found: Found): WholeCompile[] {
	const owned = new Set(found.sources.flatMap(source => source.commands));
	const skipped = new Map(found.skipped.map(entry => [entry.path, entry]));
	const pending = new Set(found.pending);
	const ungenerated = new Set(found.ungenerated);

	const explain = (command: CompileCommand): WholeCompile => {
		const source = found.splitFrom.get(command.file) ?? command.file;
		const place = {command, file: source, line: 1};
		const entry = skipped.get(source);
		if (entry) {
			const {file, line, reason, fix} = entry;
			return {command, kind: 'skipped', file, line, reason, fix};
		}
		if (ungenerated.has(command)) return {...place, kind: 'ungenerated', ...notGenerated};
		if (pending.has(source)) return {...place, kind: 'pending', ...notExpanded};
		return {...place, kind: 'ordinary', ...describeOrdinary(source)};
	};
	return found.originalCommands.filter(command => !owned.has(command)).map(explain);
}

const notGenerated = {
	reason: 'the build has not generated it yet',
	fix: 'Run shard-tui build, which generates it first.',
};

const notExpanded = {reason: 'its macros have not been expanded yet'};

function describeOrdinary(file: string): Pick<Skipped, 'reason' | 'fix'> {
	if (file.includes('/Unity/unity_')) {
		return {reason: 'it is part of a unity build', fix: 'Turn off UNITY_BUILD for its target.'};
	}
	if (file.includes('/CMakeFiles/')) return {reason: 'CMake generates it for its own use'};
	if (!mayHoldLists(file)) return {reason: 'it is not C++, CUDA or HIP'};
	return {reason: 'it holds no list and no explicit instantiation'};
}
