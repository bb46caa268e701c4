import fs from 'node:fs';
import path from 'node:path';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {SourceTree} from '../lists/source-tree.ts';
import type {CompileCommand, Flags} from '../model/compile.ts';
import {largest} from '../support/collections.ts';
import {isInside, statOf} from '../support/files.ts';
import type {NinjaRun} from './ninja.ts';

type Sources = {root: string; buildPath: string; tree: SourceTree};
type Run = Pick<NinjaRun, 'startedAt' | 'finished'>;

/** Whether ninja will probably run a compile. Asking ninja itself could take it seconds. */
export function stalenessTest(sources: Sources): (command: CompileCommand) => boolean {
	const newestInput = newestInputFinder(sources, () => true);
	return command => {
		const builtAt = statOf(path.join(sources.buildPath, command.output))?.mtimeMs;
		return builtAt === undefined || newestInput(command) > builtAt;
	};
}

/** Before 1.12, ninja takes an object for fresh if a file was saved while it compiled. */
export function discardOvertaken(sources: Sources, commands: CompileCommand[], run: Run): void {
	const starts = new Map(run.finished.map(({output, start}) => [output, start * 1000]));
	const finished = commands.filter(({output}) => starts.has(output));
	if (finished.length === 0) return;
	const newestInput = newestInputFinder(sources, file => !isInside(sources.buildPath, file));
	const clockStart = clockStartOf(run);
	for (const command of finished) {
		const object = path.join(sources.buildPath, command.output);
		const startedAt = clockStart + (starts.get(command.output) ?? 0);
		const savedAt = newestInput(command);
		if (startedAt < savedAt && savedAt <= (statOf(object)?.mtimeMs ?? 0)) fs.rmSync(object);
	}
}

/**
 * Ninja's clock starts a moment after the process, and anew after a reconfigure. No output is saved
 * after its step has ended, which dates the clock to the millisecond that the log rounds away.
 */
function clockStartOf({startedAt, finished}: Run): number {
	const dated = finished.filter(({mtimeSeconds}) => mtimeSeconds * 1000 <= Date.now());
	const earliest = largest(dated, ({mtimeSeconds, end}) => (mtimeSeconds - end) * 1000);
	return Math.max(Date.parse(startedAt), earliest + 1);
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
			known.getOrInsertComputed(file, () => {
				const own = counts(file) ? (statOf(file)?.mtimeMs ?? Infinity) : 0;
				// Headers may include each other.
				known.set(file, own);
				return Math.max(own, largest(headersOf(tree, file, directories), newest));
			});
		return newest;
	}

	return ({file, flags}) => {
		const newest = byFlags.getOrInsertComputed(flags, () => {
			const directories = [...flags.includeDirectories, ...flags.systemIncludeDirectories];
			return byDirectories.getOrInsertComputed(directories.join('\0'), () =>
				finderFor(directories),
			);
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
