import path from 'node:path';
import {findDropped} from '../../lists/dropped.ts';
import {SourceTree} from '../../lists/source-tree.ts';
import {type BuiltSource, readSourcesFully} from '../../lists/sources.ts';
import type {Skipped} from '../../lists/types.ts';
import type {CompileCommand} from '../../model/compile.ts';
import {readCompileCommands} from '../../project/compile-commands.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {asGenerated} from '../../state/manifest.ts';
import {readSwappedNames, withoutOverlay} from '../../state/original-commands.ts';
import {statePaths} from '../../state/paths.ts';
import {readRefusals, withoutRefused} from '../../state/refusals.ts';
import {mergedFiles, type StoredPlan, type SwappedSource} from '../../state/stored-plan.ts';
import {isFile, isInside, statOf, writeIfChanged} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import {renderSwaps} from '../render.ts';
import {readDeclared} from './declare.ts';
import {type StepResult, updateOverlayInTurn, withSwaps} from './update.ts';

/** Set by `watch` for this step: the names of the shard files that may keep removed instances. */
export const keepVariable = 'SHARD_TUI_KEEP';

type Read = {sources: BuiltSource[]; skipped: Skipped[]; inputs: string[]};

const maximumReads = 5;

/** The build step that brings one target's shards up to date. It reads only the swapped sources. */
export async function generateShards(
	build: BuildDirectory,
	plan: StoredPlan,
	target: string,
): Promise<StepResult> {
	const {root, choices, conventions} = plan;
	const swaps = plan.swaps.filter(swap => swap.target === target);
	const swappedNames = readSwappedNames(build.path);
	const isSwapped = (source: SwappedSource): boolean => swappedNames.has(source.standIn);
	const swapped = swaps.flatMap(swap => swap.sources).filter(isSwapped);
	const files = swapped.map(source => path.resolve(root, source.path));
	const commands = withoutOverlay(readCompileCommands(build), plan, build.path);

	const {sources, skipped, inputs} = await readSettled(() =>
		read(files, plan, build.path, commands),
	);
	const dropped = findDropped(sources, choices, conventions.generic).ids;
	const kept = process.env[keepVariable]?.split(' ') ?? [];
	const mayKeep = (name: string): boolean => kept.includes(name);
	const rendered = renderSwaps(swaps, {
		root,
		buildPath: build.path,
		sources,
		dropped,
		mayKeep,
		isSwapped,
	});

	// Only a lone original has a stand-in that can take its very place in the link.
	const refusals = readRefusals(build.path);
	const refused = swapped.filter(source => refusals.has(path.resolve(root, source.path)));
	const irreplaceable = refused.filter(source => source.isMerged || source.originals.length > 1);
	const leaving = new Set([...rendered.homeless, ...irreplaceable]);
	const remaining = rendered.swaps.map(swap => ({
		...swap,
		sources: swap.sources.filter(source => !leaving.has(source)),
	}));
	const isBehind = await updateOverlayInTurn(build.path, asGenerated(rendered.files), latest =>
		withSwaps(latest, remaining),
	);
	writeDepfile(build.path, target, inputs);

	const notices = skipped.map(({file, line, reason}) => `${file}:${line}: built whole: ${reason}`);
	if (dropped.size > 0) notices.push(`${plural(dropped.size, 'instance')} turned off`);
	return {outcome: isBehind ? 'buildFileBehind' : 'done', notices};
}

async function read(
	files: string[],
	plan: StoredPlan,
	buildPath: string,
	commands: CompileCommand[],
): Promise<Read> {
	const paths = statePaths(buildPath);
	const own = files.filter(file => !isInside(paths.declared, file));
	const found = await readSourcesFully(own, {
		tree: new SourceTree(plan.root),
		conventions: plan.conventions,
		commands,
		cacheDirectory: paths.cache,
		merged: mergedFiles(plan),
	});
	const declared =
		own.length < files.length ? await readDeclared(plan, buildPath, commands) : undefined;
	const units = declared?.sources.filter(source => files.includes(source.path)) ?? [];
	const {sources, skipped} = withoutRefused(
		{...found, sources: [...found.sources, ...units]},
		buildPath,
	);
	const inputs = [...files, ...found.inputs, ...skipped.map(({file}) => file)];
	return {sources, skipped, inputs: [...new Set(inputs)].filter(isFile)};
}

/** Ninja would take an edit made during this step for one that the step has seen. */
async function readSettled(readOnce: () => Promise<Read>): Promise<Read> {
	for (let attempt = 1; ; attempt++) {
		const startedAt = Date.now();
		const result = await readOnce();
		const wasEdited = result.inputs.some(file => {
			const savedAt = statOf(file)?.mtimeMs ?? 0;
			return savedAt >= startedAt && savedAt <= Date.now();
		});
		if (!wasEdited || attempt === maximumReads) return result;
	}
}

function writeDepfile(buildPath: string, target: string, inputs: string[]): void {
	const step = path.join(statePaths(buildPath).steps, target);
	const escape = (file: string): string => file.replaceAll(/[ #]/g, '\\$&').replaceAll('$', '$$$$');
	writeIfChanged(
		`${step}.d`,
		`${escape(`${step}.generated`)}: ${inputs.map(escape).join(' \\\n ')}\n`,
	);
}
