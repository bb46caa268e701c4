import fs from 'node:fs';
import path from 'node:path';
import {undoInPlace} from '../in-place/edits.ts';
import {reconfigure} from '../project/configure.ts';
import type {BuildDirectory, Location} from '../project/locate.ts';
import {differingChanges, undoChanges} from '../state/cache-changes.ts';
import {exclusively} from '../state/lock.ts';
import {pendingChanges, removeStale} from '../state/manifest.ts';
import {statePaths} from '../state/paths.ts';

/** Undoes in-place edits and takes the overlay out. History and learned costs stay. */
export const restoreAll = (
	location: Location,
	signal?: AbortSignal,
): Promise<{restored: boolean; files: string[]}> =>
	exclusively(location.build ?? location.root, async () => {
		const files = undoInPlace(location);
		const hadOverlay =
			location.build !== undefined && (await restoreOverlay(location.build, signal));
		return {restored: hadOverlay || files.length > 0, files};
	});

/** Returns whether there was anything to take out. */
async function restoreOverlay(build: BuildDirectory, signal?: AbortSignal): Promise<boolean> {
	const paths = statePaths(build.path);
	const isHooked = build.cache.get('CMAKE_PROJECT_INCLUDE') === paths.entry;
	const changes = differingChanges(build, undoChanges(build));
	if (isHooked && changes['CMAKE_PROJECT_INCLUDE'] === undefined)
		changes['CMAKE_PROJECT_INCLUDE'] = null;
	const wasWritten = [paths.plan, paths.entry, paths.originalCache].some(file =>
		fs.existsSync(file),
	);
	// The entry is deleted last, so a restore that was killed before CMake finished configures again.
	if (Object.keys(changes).length > 0 || fs.existsSync(paths.entry))
		await reconfigure(build, changes, signal);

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
	for (const directory of [paths.sources, paths.declared, paths.directory]) {
		if (fs.existsSync(directory) && fs.readdirSync(directory).length === 0) fs.rmdirSync(directory);
	}
	return wasWritten || isHooked;
}
