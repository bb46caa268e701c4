import fs from 'node:fs';
import path from 'node:path';
import {reconfigure} from '../project/configure.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {differingChanges, undoChanges} from './cache-changes.ts';
import {pendingChanges, removeStale} from './manifest.ts';
import {statePaths} from './stored-plan.ts';

/** Gives the original build back. History and learned costs stay. Returns whether there was anything to take out. */
export async function restoreOverlay(build: BuildDirectory, signal?: AbortSignal): Promise<boolean> {
	const paths = statePaths(build.path);
	const isHooked = build.cache.get('CMAKE_PROJECT_INCLUDE') === paths.entry;
	const changes = differingChanges(build, undoChanges(build));
	if (isHooked && changes['CMAKE_PROJECT_INCLUDE'] === undefined) changes['CMAKE_PROJECT_INCLUDE'] = null;
	const wasWritten = [paths.plan, paths.entry, paths.originalCache].some(file => fs.existsSync(file));
	// The entry is deleted last, so a restore that was killed before CMake finished configures again.
	if (Object.keys(changes).length > 0 || fs.existsSync(paths.entry)) await reconfigure(build, changes, signal);

	removeStale(build.path, pendingChanges(build.path, new Map()).stale);
	const own = [
		paths.plan,
		paths.stamp,
		paths.depfile,
		paths.unmatched,
		path.join(paths.directory, 'node.txt'),
		paths.manifest,
	];
	for (const file of [...own, paths.originalCache, paths.entry]) fs.rmSync(file, {force: true});
	for (const directory of [paths.sources, paths.directory]) {
		if (fs.existsSync(directory) && fs.readdirSync(directory).length === 0) fs.rmdirSync(directory);
	}
	return wasWritten || isHooked;
}
