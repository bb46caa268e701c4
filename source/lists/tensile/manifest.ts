import fs from 'node:fs';
import path from 'node:path';
import {isFile, readText, statOf} from '../../support/files.ts';

const manifestName = 'library/TensileManifest.txt';
const searchDepth = 3;

export type ManifestVerdict = {
	path: string;
	files: number;
	problems: Array<{kind: 'missing' | 'empty'; name: string}>;
};

/** Tensile's output directory is the build directory, or lies a little below it. */
export function findManifests(directory: string, depth = searchDepth): string[] {
	if (isFile(path.join(directory, manifestName))) return [path.join(directory, manifestName)];
	const children =
		depth > 0 && statOf(directory)?.isDirectory()
			? fs.readdirSync(directory, {withFileTypes: true})
			: [];
	return children
		.filter(child => child.isDirectory() && child.name !== 'CMakeFiles')
		.flatMap(child => findManifests(path.join(directory, child.name), depth - 1));
}

/** Tensile writes its manifest before it generates anything, and checks only that the files exist. */
export function checkManifest(manifest: string): ManifestVerdict {
	const names = readText(manifest)
		.split('\n')
		.map(line => line.trim())
		.filter(Boolean);
	const problems = names.flatMap((name): ManifestVerdict['problems'] => {
		const size = statOf(path.resolve(path.dirname(manifest), name))?.size;
		return size ? [] : [{kind: size === 0 ? 'empty' : 'missing', name}];
	});
	return {
		path: manifest,
		files: names.length,
		problems: names.length > 0 ? problems : [{kind: 'empty', name: manifest}],
	};
}
