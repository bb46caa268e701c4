import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {NotUnderstood} from '../../lists/scanner/code.ts';
import {compileCommandsFile} from '../../project/compile-commands.ts';
import {findConfigFile} from '../../project/config/places.ts';
import {groupBy} from '../../support/collections.ts';
import {isInside, versionOf} from '../../support/files.ts';
import type {Project} from '../../workspace/load.ts';

/** The version of each file that the selection is built from. */
export type Inputs = Map<string, string>;

export function inputsOf({
	root,
	build,
	buildPath,
	tree,
	sources,
	skipped,
	originalCommands,
}: Project): Inputs {
	const files = new Set([...sources, ...skipped].map(source => source.path));
	for (const commands of groupBy(originalCommands, ({flags}) =>
		flags.includeDirectories.join(),
	).values()) {
		try {
			for (const file of tree.closure(
				commands.map(command => command.file),
				commands[0].flags.includeDirectories,
			))
				files.add(file);
		} catch (error) {
			if (!(error instanceof NotUnderstood)) throw error;
			files.add(error.file);
		}
	}
	const own = [...files].filter(file => buildPath === root || !isInside(buildPath, file));
	const directories = new Set(own.map(file => path.dirname(file)));
	for (const directory of directories)
		if (isInside(root, directory)) directories.add(path.dirname(directory));
	const cmakeLists = [...directories].map(directory => path.join(directory, 'CMakeLists.txt'));
	const watched = [
		...own,
		...cmakeLists,
		findConfigFile(root),
		build && compileCommandsFile(build),
	].filter(file => file !== undefined);
	return new Map(watched.map(file => [file, tree.version(file)]));
}

export const changedSince = (inputs: Inputs): string[] =>
	[...inputs].filter(([file, version]) => versionOf(file) !== version).map(([file]) => file);

const shortestInterval = 50;
const settlingTime = 25;

/**
 * Waits for a save, and then for the files to stop changing, as in a branch switch. Polling sees saves by rename, and
 * works on network and container mounts, which send no events.
 */
export async function nextChange(inputs: Inputs, signal: AbortSignal): Promise<void> {
	const snapshot = (): string => Array.from(inputs.keys(), versionOf).join();
	const pause = (milliseconds: number): Promise<void> =>
		sleep(milliseconds, undefined, {signal}).catch(() => {});
	const known = [...inputs.values()].join();
	for (let previous = known; !signal.aborted;) {
		const current = snapshot();
		if (current !== known && current === previous) return;
		previous = current;
		await pause(current === known ? Math.max(shortestInterval, inputs.size / 20) : settlingTime);
	}
}
