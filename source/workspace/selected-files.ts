import path from 'node:path';
import picomatch from 'picomatch';
import type {SourceTree} from '../lists/source-tree.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Location} from '../project/locate.ts';
import {statePaths} from '../state/paths.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isInside} from '../support/files.ts';

/** Whether a selection narrows the build to its own objects. */
export const isNarrowed = ({only = []}: Choices): boolean =>
	only.length > 0 && !only.includes('**');

/** A glob without a slash matches a name at any depth, and a directory stands for all below it. */
export function selector({root, buildPath}: Location, only: string[]): (file: string) => boolean {
	if (!isNarrowed({only})) return () => true;
	const patterns = only
		.map(glob => displayPath(root, glob).replace(/^\.\/|\/$/g, ''))
		.flatMap(glob => [glob, `${glob}/**`]);
	const byPath = picomatch(patterns, {dot: true});
	const byName = picomatch(
		patterns.filter(glob => !glob.includes('/')),
		{dot: true},
	);
	return file =>
		byPath(displayPath(root, file)) ||
		byName(path.basename(file)) ||
		(isInside(buildPath, file) && byPath(displayPath(buildPath, file)));
}

/** The source tree, then what the build compiles from elsewhere, such as generated sources. */
export function projectFiles(
	tree: SourceTree,
	commands: CompileCommand[],
	buildPath: string,
): string[] {
	const {directory} = statePaths(buildPath);
	const compiled = commands
		.map(({file}) => file)
		.filter(file => !isInside(directory, file) && !file.includes('/CMakeFiles/'));
	return unique([...tree.files, ...compiled]);
}

export function assertSelectsSomething(files: string[], root: string, {only = []}: Choices): void {
	if (files.length > 0 || !isNarrowed({only})) return;
	throw new UserError(
		`No file in ${root} matches --only ${only.join(' ')}.`,
		"Globs are relative to the source or the build directory; --only '**' selects everything.",
	);
}
