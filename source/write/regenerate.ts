import fs from 'node:fs';
import path from 'node:path';
import {SourceTree} from '../lists/source-tree.ts';
import {type CompileCommand, compileCommandsFile, readCompileCommands} from '../project/compile-commands.ts';
import {findDropped} from '../project/dropped.ts';
import {type BuildDirectory} from '../project/locate.ts';
import {readSources, type Sources, withoutOverlay} from '../project/sources.ts';
import {isFile, statOf, writeIfChanged} from '../support/files.ts';
import {asGenerated, assertOwnDirectory, writeManifest} from './manifest.ts';
import {type Rendered, renderSources} from './render.ts';
import {type StoredPlan, statePaths, writeStoredPlan} from './stored-plan.ts';

/** Set by `watch` for the build step: the names of the slots that may keep superseded rows. */
export const keepVariable = 'SHARD_TUI_KEEP';

export type Rescan = Sources & {tree: SourceTree; dropped: Set<string>};

/** Reads only the swapped sources, so its time does not grow with the rest of the project. */
export function rescan(build: BuildDirectory, plan: StoredPlan, commands: CompileCommand[]): Rescan {
	const tree = new SourceTree(plan.root);
	const files = plan.pools.flatMap(pool => pool.sources.map(source => path.resolve(plan.root, source.path)));
	const found = readSources(files, tree, plan.conventions, withoutOverlay(commands, plan, build.path));
	return {...found, tree, dropped: findDropped(found.sources, plan.choices, plan.conventions.generic).ids};
}

export function writeRendered(buildPath: string, {plan, files}: Rendered): void {
	assertOwnDirectory(buildPath);
	for (const [name, text] of files) writeIfChanged(path.join(statePaths(buildPath).sources, name), text);
	writeStoredPlan(buildPath, plan);
	writeManifest(buildPath, asGenerated(files), false);
}

const maximumRescans = 5;

/** The build step. Returns what it has to tell the user. */
export function regenerate(build: BuildDirectory, plan: StoredPlan, keep: string[]): string[] {
	const paths = statePaths(build.path);
	const commands = readCompileCommands(build);
	for (let attempt = 1; ; attempt++) {
		const startedAt = Date.now();
		const {sources, skipped, dropped, tree} = rescan(build, plan, commands);
		writeRendered(
			build.path,
			renderSources(plan, {buildPath: build.path, sources, dropped, mayKeep: slot => keep.includes(slot)}),
		);
		const swapped = plan.pools.flatMap(pool => pool.sources.map(source => path.resolve(plan.root, source.path)));
		const inputs = [...new Set([...swapped, ...tree.filesRead, compileCommandsFile(build)])].filter(isFile);
		// Ninja would take an edit made during this step for one that it has seen.
		const isFresh = (file: string): boolean => statOf(file)!.mtimeMs < startedAt || statOf(file)!.mtimeMs > Date.now();
		if (attempt < maximumRescans && !inputs.every(isFresh)) continue;

		const escaped = inputs.map(file => file.replaceAll(/[ #]/g, '\\$&').replaceAll('$', '$$$$'));
		writeIfChanged(paths.depfile, `${path.relative(build.path, paths.stamp)}: ${escaped.join(' \\\n ')}\n`);
		fs.rmSync(paths.stamp, {force: true});
		writeIfChanged(paths.stamp, '');
		return [
			...skipped.map(({file, line, reason}) => `${file}:${line}: built whole: ${reason}`),
			...(dropped.size > 0 ? [`${dropped.size} instances are turned off`] : []),
		];
	}
}
