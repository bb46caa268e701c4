import fs from 'node:fs';
import path from 'node:path';
import {isFile, readText, statOf} from '../../support/files.ts';

const manifestName = 'library/TensileManifest.txt';
const searchDepth = 3;

type Problem = {kind: 'missing' | 'empty'; name: string};

export type ManifestVerdict = {path: string; files: number; problems: Problem[]};

/** Tensile's output directory is the build directory, or lies a little below it. */
export function findManifests(directory: string, depth = searchDepth): string[] {
	const manifest = path.join(directory, manifestName);
	if (isFile(manifest)) return [manifest];
	if (depth === 0 || !statOf(directory)?.isDirectory()) return [];
	return fs
		.readdirSync(directory, {withFileTypes: true})
		.filter(child => child.isDirectory() && child.name !== 'CMakeFiles')
		.flatMap(child => findManifests(path.join(directory, child.name), depth - 1));
}

/** Tensile writes its manifest before it generates anything, and checks only that files exist. */
export function checkManifest(manifest: string): ManifestVerdict {
	const names = readText(manifest)
		.split('\n')
		.map(line => line.trim())
		.filter(Boolean);
	if (names.length === 0)
		return {path: manifest, files: 0, problems: [{kind: 'empty', name: manifest}]};

	const problems: Problem[] = [];
	for (const name of names) {
		const stats = statOf(path.resolve(path.dirname(manifest), name));
		if (!stats) problems.push({kind: 'missing', name});
		else if (stats.size === 0) problems.push({kind: 'empty', name});
	}
	return {path: manifest, files: names.length, problems};
}
