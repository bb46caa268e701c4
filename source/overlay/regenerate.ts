import fs from 'node:fs';
import path from 'node:path';
import {findDropped} from '../lists/dropped.ts';
import {SourceTree} from '../lists/source-tree.ts';
import {readSources} from '../lists/sources.ts';
import {compileCommandsFile, readCompileCommands} from '../project/compile-commands.ts';
import type {DeclaredList} from '../project/config/declared-schema.ts';
import {findConfigFile} from '../project/config/places.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {asGenerated, assertOwnDirectory, type Generated, writeManifest} from '../state/manifest.ts';
import {withoutOverlay} from '../state/original-commands.ts';
import {statePaths} from '../state/paths.ts';
import {type StoredPlan, writeStoredPlan} from '../state/stored-plan.ts';
import {isFile, isInside, statOf, writeIfChanged} from '../support/files.ts';
import {generateDeclared} from '../workspace/declared.ts';
import {renderHookData} from './hook-data.ts';
import {type Rendered, renderSources} from './render.ts';

/** Set by `watch` for the build step: the names of the shardFiles that may keep superseded rows. */
export const keepVariable = 'SHARD_TUI_KEEP';

export function writeRendered(
	buildPath: string,
	{plan, files}: Rendered,
	others: Generated = new Map(),
): void {
	assertOwnDirectory(buildPath);
	const generated = new Map([...asGenerated(files), ...others]);
	for (const [name, text] of generated)
		writeIfChanged(path.join(statePaths(buildPath).directory, name), text);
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
export async function regenerate(
	build: BuildDirectory,
	stored: StoredPlan,
	keep: string[],
): Promise<Regenerated> {
	const {root, choices, conventions} = stored;
	const paths = statePaths(build.path);
	const commands = withoutOverlay(readCompileCommands(build), stored, build.path);
	const swapped = stored.swaps
		.flatMap(swap => swap.sources.map(source => path.resolve(root, source.path)))
		.filter(file => !isInside(paths.directory, file));
	const config = stored.declared.length > 0 ? findConfigFile(root) : undefined;
	for (let attempt = 1; ; attempt++) {
		const startedAt = Date.now();
		const tree = new SourceTree(root);
		const {sources, skipped} = readSources(swapped, tree, conventions, commands);
		const dropped = findDropped(sources, choices, conventions.generic).ids;
		const declared = generateDeclared(await declaredLists(config), {
			root,
			buildPath: build.path,
			choices,
			commands,
		});
		const input = {
			buildPath: build.path,
			sources: [...sources, ...declared.sources],
			dropped,
			mayKeep: (shardFile: string) => keep.includes(shardFile),
		};
		const rendered = renderSources({...stored, declared: declared.hooked}, input);
		writeRendered(build.path, rendered, declared.files);
		if (writeIfChanged(paths.hookData, renderHookData(rendered.plan)))
			return {notices: [], isBuildFileBehind: true};

		const inputs = [
			...new Set([
				...swapped,
				...tree.filesRead,
				compileCommandsFile(build),
				...(config ? [config] : []),
			]),
		].filter(isFile);
		// Ninja would take an edit made during this step for one that it has seen.
		const isFresh = (file: string): boolean =>
			statOf(file)!.mtimeMs < startedAt || statOf(file)!.mtimeMs > Date.now();
		if (attempt < maximumRescans && !inputs.every(isFresh)) continue;

		const escaped = inputs.map(file => file.replaceAll(/[ #]/g, '\\$&').replaceAll('$', '$$$$'));
		writeIfChanged(
			paths.depfile,
			`${path.relative(build.path, paths.stamp)}: ${escaped.join(' \\\n ')}\n`,
		);
		fs.rmSync(paths.stamp, {force: true});
		writeIfChanged(paths.stamp, '');
		const notices = skipped.map(
			({file, line, reason}) => `${file}:${line}: built whole: ${reason}`,
		);
		return {
			notices: [
				...notices,
				...(dropped.size > 0 ? [`${dropped.size} instances are turned off`] : []),
			],
			isBuildFileBehind: false,
		};
	}
}

/** The config's parser is loaded only for a project that declares lists. */
const declaredLists = async (config: string | undefined): Promise<DeclaredList[]> =>
	config === undefined
		? []
		: (await import('../project/config/file.ts')).loadConfigFile(config).lists;
