import fs from 'node:fs';
import path from 'node:path';
import type {DeclaredList} from '../lists/declared/schema.ts';
import {SourceTree} from '../lists/source-tree.ts';
import {compileCommandsFile, readCompileCommands} from '../project/compile-commands.ts';
import {findConfigFile} from '../project/config-places.ts';
import {generateDeclared} from '../project/declared.ts';
import {findDropped} from '../project/dropped.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {readSources, withoutOverlay} from '../project/sources.ts';
import {isFile, isInside, statOf, writeIfChanged} from '../support/files.ts';
import {asGenerated, assertOwnDirectory, type Generated, writeManifest} from './manifest.ts';
import {type Rendered, renderSources} from './render.ts';
import {type StoredPlan, statePaths, writeStoredPlan} from './stored-plan.ts';
import {renderSwaps} from './swaps.ts';

/** Set by `watch` for the build step: the names of the slots that may keep superseded rows. */
export const keepVariable = 'SHARD_TUI_KEEP';

export function writeRendered(buildPath: string, {plan, files}: Rendered, others: Generated = new Map()): void {
	assertOwnDirectory(buildPath);
	const generated = new Map([...asGenerated(files), ...others]);
	for (const [name, text] of generated) writeIfChanged(path.join(statePaths(buildPath).directory, name), text);
	writeStoredPlan(buildPath, plan);
	writeManifest(buildPath, generated, false);
}

export type Regenerated = {
	notices: string[];
	/** The build file lacks a generated file, so ninja must configure again first. */
	isBuildFileBehind: boolean;
};

const maximumRescans = 5;

/** The build step. It reads only the swapped sources, so its time does not grow with the rest of the project. */
export async function regenerate(build: BuildDirectory, stored: StoredPlan, keep: string[]): Promise<Regenerated> {
	const {root, choices, conventions} = stored;
	const paths = statePaths(build.path);
	const commands = withoutOverlay(readCompileCommands(build), stored, build.path);
	const swapped = stored.pools
		.flatMap(pool => pool.sources.map(source => path.resolve(root, source.path)))
		.filter(file => !isInside(paths.directory, file));
	const config = stored.declared.length > 0 ? findConfigFile(root) : undefined;
	for (let attempt = 1; ; attempt++) {
		const startedAt = Date.now();
		const tree = new SourceTree(root);
		const {sources, skipped} = readSources(swapped, tree, conventions, commands);
		const dropped = findDropped(sources, choices, conventions.generic).ids;
		const declared = generateDeclared(await declaredLists(config), {root, buildPath: build.path, choices, commands});
		const input = {
			buildPath: build.path,
			sources: [...sources, ...declared.sources],
			dropped,
			mayKeep: (slot: string) => keep.includes(slot),
		};
		const rendered = renderSources({...stored, declared: declared.hooked}, input);
		writeRendered(build.path, rendered, declared.files);
		if (writeIfChanged(paths.swaps, renderSwaps(rendered.plan))) return {notices: [], isBuildFileBehind: true};

		const inputs = [
			...new Set([...swapped, ...tree.filesRead, compileCommandsFile(build), ...(config ? [config] : [])]),
		].filter(isFile);
		// Ninja would take an edit made during this step for one that it has seen.
		const isFresh = (file: string): boolean => statOf(file)!.mtimeMs < startedAt || statOf(file)!.mtimeMs > Date.now();
		if (attempt < maximumRescans && !inputs.every(isFresh)) continue;

		const escaped = inputs.map(file => file.replaceAll(/[ #]/g, '\\$&').replaceAll('$', '$$$$'));
		writeIfChanged(paths.depfile, `${path.relative(build.path, paths.stamp)}: ${escaped.join(' \\\n ')}\n`);
		fs.rmSync(paths.stamp, {force: true});
		writeIfChanged(paths.stamp, '');
		const notices = skipped.map(({file, line, reason}) => `${file}:${line}: built whole: ${reason}`);
		return {
			notices: [...notices, ...(dropped.size > 0 ? [`${dropped.size} instances are turned off`] : [])],
			isBuildFileBehind: false,
		};
	}
}

/** The config's parser is loaded only for a project that declares lists. */
const declaredLists = async (config: string | undefined): Promise<DeclaredList[]> =>
	config === undefined ? [] : (await import('../project/config-file.ts')).loadConfigFile(config).lists;
