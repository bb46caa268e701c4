import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import type {Progress} from '../model/progress.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {readNinjaLog} from '../project/ninja-log.ts';
import {statePaths} from '../state/paths.ts';
import {groupBy, unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isInside, statOf, versionOf} from '../support/files.ts';
import {lastLines, run} from '../support/run.ts';
import {printable} from '../support/text.ts';
import type {Project} from '../workspace/load.ts';

type Selection = Pick<Project, 'build' | 'ungenerated' | 'originalCommands' | 'skipped'>;

/** Ninja loads a build file of this size in about a tenth of a second. */
const quickBuildFileBytes = 20 * 2 ** 20;
/** Well below what the system allows for one command line. */
const maximumArgumentBytes = 2 ** 20;

/** Has ninja generate the selected sources that are missing or outdated. True if any changed. */
export async function runGenerators(selection: Selection, progress: Progress): Promise<boolean> {
	const {build, ungenerated, originalCommands} = selection;
	if (!build) return false;

	// What shard-tui generates itself is written next, and its step may be the thing to repair.
	const {directory} = statePaths(build.path);
	const isProjects = (command: CompileCommand): boolean => !isInside(directory, command.file);
	const missing = ungenerated.filter(isProjects).map(command => targetName(build, command));
	const existing = findWorthChecking(build, originalCommands.filter(isProjects));
	const forIncludes = targetsForMissingIncludes(selection);
	const targets = unique([...missing, ...forIncludes, ...existing]);
	if (targets.length === 0) return false;
	if (missing.length + forIncludes.length > 0) progress.onStep?.('Generating sources');

	const readVersions = (): string =>
		['build.ninja', ...targets].map(name => versionOf(path.resolve(build.path, name))).join();
	const before = readVersions();
	for (const batch of inBatches(targets)) await generate(build, batch, progress.signal);
	return forIncludes.length > 0 || readVersions() !== before;
}

const targetName = (build: BuildDirectory, {file, flags}: CompileCommand): string =>
	displayPath(flags.directory, displayPath(build.path, file));

/** CMake gives each target a step for all that must be generated before its compiles. */
function targetsForMissingIncludes({skipped, originalCommands}: Selection): string[] {
	const waiting = new Set(skipped.filter(entry => entry.lacksInclude).map(entry => entry.path));
	return originalCommands
		.filter(command => waiting.has(command.file))
		.map(command => `cmake_object_order_depends_target_${command.target}`);
}

/**
 * The sources that ninja has generated before. Where asking is slow they are left to the build,
 * which brings the shards up to date after the generators.
 */
function findWorthChecking(build: BuildDirectory, commands: CompileCommand[]): string[] {
	const bytes = statOf(path.join(build.path, 'build.ninja'))?.size ?? 0;
	if (bytes > quickBuildFileBytes) return [];
	const outputs = new Set(readNinjaLog(build.path)?.entries.map(entry => entry.output));
	return commands.map(command => targetName(build, command)).filter(name => outputs.has(name));
}

/** One unknown target stops ninja, so files of the checkout, which may be deleted, go apart. */
function inBatches(targets: string[]): string[][] {
	let bytes = 0;
	const batches = groupBy(targets, name => {
		bytes += Buffer.byteLength(name) + 1;
		return `${path.isAbsolute(name)} ${Math.floor(bytes / maximumArgumentBytes)}`;
	});
	return [...batches.values()];
}

/** A file that nothing generates is no failure here: the build itself reports it. */
async function generate(
	build: BuildDirectory,
	targets: string[],
	cancelSignal: AbortSignal | undefined,
): Promise<void> {
	const {all} = await run(build.ninja, ['--', ...targets], {cwd: build.path, cancelSignal});
	if (!/^FAILED: /m.test(all)) return;
	const output = lastLines(all)
		.split('\n')
		.map(line => printable(line.slice(0, 400)));
	throw new UserError(
		`A step that generates sources failed:\n${output.join('\n')}`,
		'Mend that step, then run the command again.',
	);
}
