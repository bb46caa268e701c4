import fs from 'node:fs';
import path from 'node:path';
import pMap from 'p-map';
import type {CompileCommand} from '../../model/compile.ts';
import {canBeLean} from '../../project/lean.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {allPasses, preprocess} from '../../safety/unit/preprocess.ts';
import {statePaths} from '../../state/paths.ts';
import {unique} from '../../support/collections.ts';
import {isFile, isInside, statOf, writeIfChanged} from '../../support/files.ts';
import {run} from '../../support/run.ts';
import {escapePath, escapeValue} from './ninja-syntax.ts';
import {reading} from './problem.ts';

type Input = {
	build: BuildDirectory;
	/** What ninja compiles today. */
	current: CompileCommand[];
	directory: string;
	jobs: number;
	signal?: AbortSignal;
};

/**
 * The objects that the project built before its sources were swapped, where they are still what it
 * would build. Ninja judges that from a copy of its log, which holds a hash of the command that
 * made each.
 */
export async function findEarlierObjects(
	originals: CompileCommand[],
	input: Input,
): Promise<Map<string, string>> {
	const {build, current, directory, jobs, signal} = input;
	const log = path.join(build.path, '.ninja_log');
	const compiledToday = new Set(current.map(({output}) => output));
	const candidates = originals.filter(
		command => !compiledToday.has(command.output) && isPlainObject(command, build.path),
	);
	if (candidates.length === 0 || !isFile(log)) return new Map();

	const lineOf = await commandLines(candidates, input);
	const edges = await pMap(candidates, command => renderEdge(command, lineOf(command), signal), {
		concurrency: jobs,
	});
	const scratch = path.join(directory, 'earlier');
	const manifest = path.join(scratch, 'earlier.ninja');
	const rule = 'rule compile\n  command = $line\n  description = stale $number';
	const numbered = edges.map((edge, index) => `${edge}\n  number = ${index}`);
	writeIfChanged(
		manifest,
		[`builddir = ${escapeValue(scratch)}`, rule, ...numbered, ''].join('\n'),
	);
	fs.copyFileSync(log, path.join(scratch, '.ninja_log'));

	const {failed, stdout} = await run(build.ninja, ['-f', manifest, '-n'], {
		cwd: build.path,
		cancelSignal: signal,
	});
	const stale = new Set(Array.from(stdout.matchAll(/stale (\d+)$/gm), match => Number(match[1])));
	const fresh = failed ? [] : candidates.filter((_, index) => !stale.has(index));
	return new Map(fresh.map(({output}) => [output, path.resolve(build.path, output)]));
}

/** An object from after shard-tui came to this directory may have had a lean host pass. */
function isPlainObject({output, flags}: CompileCommand, buildPath: string): boolean {
	const builtAt = statOf(path.resolve(buildPath, output))?.mtimeMs;
	if (builtAt === undefined) return false;
	const arrivedAt = statOf(statePaths(buildPath).directory)?.birthtimeMs ?? 0;
	return !canBeLean(flags) || builtAt < arrivedAt;
}

/** An original's command line is that of a generated file with its flags, but for the names. */
async function commandLines(
	originals: CompileCommand[],
	{build, current, signal}: Input,
): Promise<(original: CompileCommand) => string> {
	const {sources} = statePaths(build.path);
	const keyOf = ({target, flags}: CompileCommand): string => `${target} ${flags.text}`;
	const wanted = new Set(originals.map(keyOf));
	const generated = current.filter(
		command => isInside(sources, command.file) && wanted.has(keyOf(command)),
	);
	const models = new Map(generated.map(command => [keyOf(command), command]));
	const outputs = Array.from(models.values(), ({output}) => output);
	const {stdout} = await run(build.ninja, ['-t', 'commands', '-s', ...outputs], {
		cwd: build.path,
		cancelSignal: signal,
	});
	const lines = stdout.split('\n');
	return original => {
		const model = models.get(keyOf(original));
		const line = model && lines.find(text => text.includes(model.output));
		if (!model || !line) return 'unknown';
		return line
			.replaceAll(model.output, () => original.output)
			.replace(model.spelledFile, () => original.spelledFile);
	};
}

/** Ninja forgets the headers of an object that leaves the build, so the preprocessor names them. */
async function renderEdge(
	command: CompileCommand,
	line: string,
	signal?: AbortSignal,
): Promise<string> {
	const inputs = [command.file];
	for (const pass of allPasses(command)) {
		const {files} = await reading(command.file, () => preprocess(command, pass, signal));
		inputs.push(...files.filter(isFile));
	}

	const list = unique(inputs).map(escapePath).join(' ');
	return `build ${escapePath(command.output)}: compile ${list}\n  line = ${escapeValue(line)}`;
}
