import path from 'node:path';
import {quote} from 'shlex';
import {descending} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {isFile, namesIn, readTextIfPresent, realPath, statOf} from '../support/files.ts';
import {type CMakeCache, readCMakeCache} from './cmake-cache.ts';
import {type Compilers, readCompilers} from './compilers.ts';

export type BuildDirectory = {
	path: string;
	cache: CMakeCache;
	compilers: Compilers;
	cmake: string;
	ninja: string;
};

export type Location = {
	root: string;
	build: BuildDirectory | undefined;
	/** Where a build directory is, or would be made. */
	buildPath: string;
};

export function locate(options: {source?: string; build?: string}): Location {
	if (options.source !== undefined && !statOf(options.source)?.isDirectory()) {
		throw new UserError(
			`The source directory ${options.source} does not exist.`,
			'Give -C the top of your checkout.',
		);
	}
	const isInBuild = options.source === undefined && isFile('CMakeCache.txt');
	const given = options.build ?? (isInBuild ? '.' : undefined);
	const home = given === undefined ? undefined : sourceOf(given);
	const root = realPath(options.source ?? home ?? findRoot(process.cwd()));
	const buildPath = realPath(given ?? findBuild(root) ?? path.join(root, 'build'));
	return {root, buildPath, build: openBuild(buildPath, root)};
}

export function requireBuild({build, root, buildPath}: Location): BuildDirectory {
	if (build) return build;
	throw new UserError(
		`There is no configured build directory at ${buildPath}.`,
		`Pass one with -B, or make one: ${configureCommand(root, buildPath)}`,
	);
}

const configureCommand = (root: string, buildPath: string): string =>
	`cmake -G Ninja -S ${quote(root)} -B ${quote(buildPath)}`;

/** From a subdirectory of a project, the nearest one above that declares it. */
function findRoot(start: string): string {
	for (let directory = start; directory !== '/'; directory = path.dirname(directory)) {
		const lists = readTextIfPresent(path.join(directory, 'CMakeLists.txt')) ?? '';
		if (/^\s*project\s*\(/im.test(lists)) return directory;
		if (statOf(path.join(directory, '.git'))) break;
	}
	return start;
}

const sourceOf = (buildPath: string): string | undefined =>
	readCMakeCache(buildPath)?.get('CMAKE_HOME_DIRECTORY');

/** Prefers the build directory that shard-tui works in, then a Ninja one, then the newest. */
function findBuild(root: string): string | undefined {
	const children = (directory: string): string[] =>
		namesIn(directory).map(name => path.join(directory, name));
	const nested = ['build', 'out', 'out/build'].flatMap(name => children(path.join(root, name)));
	const candidates = [root, ...children(root), ...nested].filter(
		directory => realPath(sourceOf(directory) ?? '/') === root,
	);
	const newest = descending(
		candidates,
		directory => statOf(path.join(directory, 'build.ninja'))?.mtimeMs ?? 0,
	);
	return newest.find(directory => statOf(path.join(directory, 'shard-tui/plan.json'))) ?? newest[0];
}

export function openBuild(buildPath: string, root: string): BuildDirectory | undefined {
	const cache = readCMakeCache(buildPath);
	if (!cache) return undefined;
	const generator = cache.get('CMAKE_GENERATOR') ?? '';
	if (!generator.startsWith('Ninja')) {
		throw new UserError(
			`${buildPath} was made for ${generator}, and shard-tui needs Ninja.`,
			`Make a Ninja build directory: ${configureCommand(root, `${buildPath}-ninja`)}`,
		);
	}
	const home = cache.get('CMAKE_HOME_DIRECTORY') ?? '';
	if (realPath(home) !== root || realPath(cache.get('CMAKE_CACHEFILE_DIR') ?? '') !== buildPath) {
		throw new UserError(
			`${buildPath} was configured for ${home} in ${cache.get('CMAKE_CACHEFILE_DIR')}.`,
			`If the checkout has moved, configure again: ${configureCommand(root, buildPath)} --fresh`,
		);
	}
	if (!isFile(path.join(buildPath, 'build.ninja'))) return undefined;
	return {
		path: buildPath,
		cache,
		compilers: readCompilers(buildPath, cache),
		cmake: cache.get('CMAKE_COMMAND') ?? 'cmake',
		ninja: cache.get('CMAKE_MAKE_PROGRAM') ?? 'ninja',
	};
}
