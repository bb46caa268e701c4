import fs from 'node:fs';
import path from 'node:path';
import type {BuildDirectory} from '../project/locate.ts';
import {differingChanges, revertCache, undoChanges} from '../state/cache-changes.ts';
import {pendingChanges, removeStale} from '../state/manifest.ts';
import {statePaths} from '../state/paths.ts';
import {restoreUnchangedTimes, snapshotSources} from './unchanged-files.ts';

/** What the overlay of format version 1 kept outside its manifest. */
const version1Files = ['regenerate.stamp', 'regenerate.d', 'unmatched.txt', 'last-run.json'];

/** Takes the overlay out. Returns whether there was one. */
export async function removeOverlay(build: BuildDirectory, signal?: AbortSignal): Promise<boolean> {
	const paths = statePaths(build.path);
	const isHooked = build.cache.get('CMAKE_PROJECT_INCLUDE') === paths.entry;
	const changes = differingChanges(build, undoChanges(build));
	if (isHooked) changes['CMAKE_PROJECT_INCLUDE'] ??= null;
	const wasWritten = [paths.plan, paths.entry, paths.originalCache].some(file =>
		fs.existsSync(file),
	);

	// The entry is deleted last, so a restore that was killed before CMake finished configures again.
	if (Object.keys(changes).length > 0 || fs.existsSync(paths.entry)) {
		const snapshot = snapshotSources(build.path, []);
		await revertCache(build, changes, signal);
		restoreUnchangedTimes(snapshot);
	}

	removeStale(build.path, pendingChanges(build.path, new Map()).stale);
	const own = [
		...version1Files.map(name => path.join(paths.directory, name)),
		paths.steps,
		paths.refusals,
		paths.cache,
		paths.stepsBinary,
		paths.plan,
		paths.swapped,
		paths.node,
		paths.manifest,
		paths.originalCache,
		paths.entry,
	];
	for (const file of own) fs.rmSync(file, {force: true, recursive: true});
	for (const directory of [paths.sources, paths.declared, paths.directory]) {
		if (fs.existsSync(directory) && fs.readdirSync(directory).length === 0) fs.rmdirSync(directory);
	}
	return wasWritten || isHooked;
}
