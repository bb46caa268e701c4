import fs from 'node:fs';
import path from 'node:path';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {SourceTree} from '../lists/source-tree.ts';
import type {CompileCommand, Flags} from '../model/compile.ts';
import {cached, largest} from '../support/collections.ts';
import {isInside, statOf} from '../support/files.ts';

type Sources = {root: string; buildPath: string; tree: SourceTree};

/** Whether ninja will probably run a compile. Asking ninja itself could take it seconds. */
export function stalenessTest(sources: Sources): (command: CompileCommand) => boolean {
	const newestInput = newestInputFinder(sources, () => true);
	return command => {
		const builtAt = statOf(path.join(sources.buildPath, command.output))?.mtimeMs;
		return builtAt === undefined || newestInput(command) > builtAt;
	};
}

/** `earliestStart` is in milliseconds since the epoch. */
export type Finished = {command: CompileCommand; earliestStart: number; seconds: number};

/** Before 1.12, ninja takes an object for fresh if a file was saved while it compiled. */
export function discardOvertaken(sources: Sources, finished: Finished[]): void {
	if (finished.length === 0) return;
	const newestInput = newestInputFinder(sources, file => !isInside(sources.buildPath, file));
	for (const {command, earliestStart, seconds} of finished) {
		const object = path.join(sources.buildPath, command.output);
		const builtAt = statOf(object)?.mtimeMs ?? 0;
		// Ninja's clock starts anew after a reconfigure; the object then dates the start better.
		const startedAt = Math.max(earliestStart, builtAt - seconds * 1000);
		const savedAt = newestInput(command);
		if (startedAt < savedAt && savedAt <= builtAt) fs.rmSync(object);
	}
}

/** When the newest file that a compile reads was saved. Each file is looked at once. */
function newestInputFinder(
	{root, tree: earlier}: Sources,
	counts: (file: string) => boolean,
): (command: CompileCommand) => number {
	const tree = new SourceTree(root, earlier);
	const byDirectories = new Map<string, (file: string) => number>();
	const byFlags = new Map<Flags, (file: string) => number>();

	function finderFor(directories: string[]): (file: string) => number {
		const known = new Map<string, number>();
		const newest = (file: string): number =>
			cached(known, file, () => {
				const own = counts(file) ? (statOf(file)?.mtimeMs ?? Infinity) : 0;
				// Headers may include each other.
				known.set(file, own);
				return Math.max(own, largest(headersOf(tree, file, directories), newest));
			});
		return newest;
	}

	return ({file, flags}) => {
		const newest = cached(byFlags, flags, () => {
			const directories = [...flags.includeDirectories, ...flags.systemIncludeDirectories];
			return cached(byDirectories, directories.join('\0'), () => finderFor(directories));
		});
		return largest([file, ...flags.forcedIncludes], newest);
	};
}

function headersOf(tree: SourceTree, file: string, directories: string[]): string[] {
	try {
		return tree.includedBy(file, directories);
	} catch (error) {
		if (error instanceof NotUnderstood) return [];
		throw error;
	}
}
