import fs from 'node:fs';
import * as z from 'zod';
import {compileCommandsFile} from '../project/compile-commands.ts';
import {type CacheChanges, reconfigure} from '../project/configure.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

const change = z.object({original: z.string().nullable(), ours: z.string().nullable()});
const changesFormat = {schema: z.object({variables: z.record(z.string(), change)})};

const read = (build: BuildDirectory): Record<string, z.infer<typeof change>> =>
	readStored(
		statePaths(build.path).originalCache,
		changesFormat,
		'Delete it, and check CMAKE_PROJECT_INCLUDE in the CMake cache.',
	)?.variables ?? {};

const current = (build: BuildDirectory, name: string): string | null =>
	build.cache.get(name) ?? null;

/**
 * The user's own value: the one from before our change, unless they have set the variable since.
 */
export function originalValue(build: BuildDirectory, name: string): string | null {
	const remembered = read(build)[name];
	return remembered && remembered.ours === current(build, name)
		? remembered.original
		: current(build, name);
}

/** What puts back each variable that still holds our value. */
export const undoChanges = (build: BuildDirectory): CacheChanges =>
	Object.fromEntries(Object.keys(read(build)).map(name => [name, originalValue(build, name)]));

export const differingChanges = (build: BuildDirectory, wanted: CacheChanges): CacheChanges =>
	Object.fromEntries(
		Object.entries(wanted).filter(([name, value]) => current(build, name) !== value),
	);

/** Reconfigures, having first recorded what `restore` must put back. */
export async function changeCache(
	build: BuildDirectory,
	changes: CacheChanges,
	signal?: AbortSignal,
): Promise<void> {
	const variables = read(build);
	for (const [name, ours] of Object.entries(changes))
		variables[name] = {original: originalValue(build, name), ours};
	writeStored(statePaths(build.path).originalCache, changesFormat, {variables});
	await reconfigure(build, changes, signal);
}

/** Reconfigures with earlier values. */
export async function revertCache(
	build: BuildDirectory,
	values: CacheChanges,
	signal?: AbortSignal,
): Promise<void> {
	// Once their export is off again, CMake would leave our compile commands behind.
	if ('CMAKE_EXPORT_COMPILE_COMMANDS' in values)
		fs.rmSync(compileCommandsFile(build), {force: true});
	await reconfigure(build, values, signal);
}
