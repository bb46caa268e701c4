import fs from 'node:fs';
import path from 'node:path';
import {statePaths} from '../state/paths.ts';
import {digest, isFile, statOf} from '../support/files.ts';

/*
 * Many projects write sources whenever CMake runs, and ninja would then recompile them. Around our
 * own reconfigure, a file whose text stays the same gets its old time back.
 */

export type Snapshot = Map<string, {savedAt: number; content: string}>;

const sourceExtension = /\.(?:[ch]|cc|hh|[chi]pp|[ch]xx|cuh?|hip|inc|inl|inst|def)$/;

/** Of the compiled files, and of the sources and headers in the build directory. */
export function snapshotSources(buildPath: string, compiled: string[]): Snapshot {
	const snapshot: Snapshot = new Map();
	if (!isFile(path.join(buildPath, '.ninja_log'))) return snapshot;
	for (const file of new Set([
		...compiled,
		...sourcesBelow(buildPath, statePaths(buildPath).directory),
	])) {
		const stats = statOf(file);
		if (stats?.isFile()) snapshot.set(file, {savedAt: stats.mtimeMs, content: contentOf(file)});
	}
	return snapshot;
}

/** Returns the files whose text has really changed. */
export function restoreUnchangedTimes(snapshot: Snapshot): string[] {
	const changed: string[] = [];
	for (const [file, {savedAt, content}] of snapshot) {
		const stats = statOf(file);
		if (!stats || stats.mtimeMs === savedAt) continue;
		if (contentOf(file) === content) fs.utimesSync(file, stats.atime, Math.floor(savedAt) / 1000);
		else changed.push(file);
	}
	return changed;
}

const contentOf = (file: string): string => digest(fs.readFileSync(file), 40);

function* sourcesBelow(directory: string, stateDirectory: string): Generator<string> {
	for (const entry of fs.readdirSync(directory, {withFileTypes: true})) {
		const file = path.join(directory, entry.name);
		if (entry.isFile() && sourceExtension.test(entry.name)) yield file;
		const isSkipped =
			entry.name === 'CMakeFiles' || entry.name === '.git' || file === stateDirectory;
		if (entry.isDirectory() && !isSkipped) yield* sourcesBelow(file, stateDirectory);
	}
}
