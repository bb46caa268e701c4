import fs from 'node:fs';
import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import type {Plan} from '../plan/planner.ts';
import {readCompileCommands} from '../project/compile-commands.ts';
import type {CacheChanges} from '../project/configure.ts';
import {type BuildDirectory, openBuild, requireBuild} from '../project/locate.ts';
import {changeCache, differingChanges, originalValue} from '../state/cache-changes.ts';
import {
	asGenerated,
	type Generated,
	pendingChanges,
	removeStale,
	writeManifest,
} from '../state/manifest.ts';
import {statePaths} from '../state/paths.ts';
import {writeStoredPlan} from '../state/stored-plan.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {readText, readTextIfPresent, statOf, writeIfChanged} from '../support/files.ts';
import {packageRoot} from '../support/package-root.ts';
import {hasUnhookedUnits} from '../workspace/declared.ts';
import {type Planning, planFor, reloadPlanning} from '../workspace/planning.ts';
import {assertArchitecturesExist, switchChanges} from '../workspace/switches.ts';
import {cmakeLiteral, hookKey, renderHookData} from './hook-data.ts';
import {type Materialized, materialize} from './materialize.ts';
import {type RenderInput, renderSources} from './render.ts';

/** What a write would do. Names are relative to the state directory. */
export type Review = Materialized & {
	generated: Generated;
	changed: string[];
	stale: string[];
	/** The project's own switches that would change; that recompiles what they affect. */
	switches: CacheChanges;
	reconfigures: boolean;
	/** Slots that were left with removed rows in them. */
	superseded: string[];
};

export type Written = {
	planning: Planning;
	plan: Plan;
	review: Review;
	build: BuildDirectory;
	commands: CompileCommand[];
};

export type WriteOptions = {
	/** Called again if a reconfigure changes what is built. */
	makePlan(planning: Planning): Plan;
	reusesFiles?: boolean;
	mayKeep?: RenderInput['mayKeep'];
	/** Awaited before anything that ninja reads is changed. */
	beforeChange?: () => Promise<void>;
	signal?: AbortSignal;
	onStep?: (step: string) => void;
};

const toolFiles = {
	'job-pool.cmake': 'job-pool.cmake',
	'hook.cmake': 'hook.cmake',
	'regenerate.cmake': 'regenerate.cmake',
	'regenerate.mjs': 'build-step.js',
};

const hookSettings = (build: BuildDirectory): CacheChanges =>
	differingChanges(build, {
		CMAKE_PROJECT_INCLUDE: statePaths(build.path).entry,
		CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
	});

export function reviewWrite(
	planning: Planning,
	plan: Plan,
	{reusesFiles, mayKeep}: Omit<WriteOptions, 'makePlan'> = {},
): Review {
	const {project, dropped, choices} = planning;
	const build = requireBuild(project);
	const paths = statePaths(build.path);
	const {stored, fileNames} = materialize(planning, plan, reusesFiles);
	const rendered = renderSources(stored, {
		buildPath: build.path,
		sources: project.sources,
		dropped: dropped.ids,
		mayKeep,
	});
	const isHooked = build.cache.get('CMAKE_PROJECT_INCLUDE') === paths.entry;
	const needsHook =
		isHooked || stored.swaps.length + stored.declared.length > 0 || stored.jobPool !== undefined;
	const generated: Generated = new Map(
		needsHook
			? [
					// Copies, because the package may lie in npx's cache, which can vanish.
					...Object.entries(toolFiles).map(
						([name, source]) => [name, readText(path.join(packageRoot, 'dist', source))] as const,
					),
					['swaps.cmake', renderHookData(rendered.plan)],
					...project.declared.files,
					...asGenerated(rendered.files),
				]
			: [],
	);
	const {changed, stale} = pendingChanges(build.path, generated);
	const compiled = new Set(project.currentCommands.map(({file}) => file));
	const isBehind =
		changed.some(name => name === 'swaps.cmake' || name === 'hook.cmake') ||
		Object.keys(hookSettings(build)).length > 0 ||
		!statOf(paths.entry) ||
		hasUnhookedUnits(project.sources) ||
		(statOf(paths.hookData)?.mtimeMs ?? 0) >
			statOf(path.join(build.path, 'build.ninja'))!.mtimeMs ||
		[...rendered.files.keys()].some(name => !compiled.has(path.join(paths.sources, name)));
	return {
		stored: rendered.plan,
		fileNames,
		generated,
		changed,
		stale,
		switches: switchChanges(project, build, choices),
		reconfigures: needsHook && isBehind,
		superseded: rendered.superseded,
	};
}

const ignoredHook = (): UserError =>
	new UserError(
		'CMake did not take the shards, so the original sources are built.',
		'Check that the project does not set CMAKE_PROJECT_INCLUDE itself.',
		exitCodes.failed,
	);

/** Writes the overlay and hooks it in. The caller holds the build directory's lock. */
export async function writeOverlay(planning: Planning, options: WriteOptions): Promise<Written> {
	const {project, choices} = planning;
	const {signal, onStep, beforeChange} = options;
	const build = requireBuild(project);

	const switches = switchChanges(project, build, choices);
	if (Object.keys(switches).length > 0) {
		await beforeChange?.();
		await assertArchitecturesExist(project, choices.arch ?? []);
		onStep?.(`Setting ${Object.keys(switches).join(', ')}`);
		await changeCache(build, switches, signal);
		const next = reloadPlanning(planning);
		const refused = Object.keys(switchChanges(next.project, requireBuild(next.project), choices));
		if (refused.length > 0)
			throw new UserError(
				`The project overrides ${refused.join(', ')} in the CMake cache.`,
				'Name the variable that it obeys under switches in the config.',
			);
		return writeOverlay(next, options);
	}

	// Declared lists are hooked in whole first, to learn the flags that they are really compiled with.
	const isUnhooked = hasUnhookedUnits(project.sources);
	const plan = isUnhooked ? planFor(planning, {leavesRestWhole: true}) : options.makePlan(planning);
	const review = reviewWrite(planning, plan, options);
	if (isUnhooked) review.stored.requests = project.stored?.requests ?? {};
	if (hasEffect(review)) await beforeChange?.();
	writeFiles(build, review);
	if (review.reconfigures) {
		onStep?.('Reconfiguring with CMake');
		writeEntry(build);
		await changeCache(build, hookSettings(build), signal);
	}
	removeStale(build.path, review.stale);
	writeManifest(build.path, review.generated, true);
	if (!review.reconfigures)
		return {planning, plan, review, build, commands: project.currentCommands};

	if (isUnhooked) {
		const hooked = reloadPlanning(planning);
		if (hasUnhookedUnits(hooked.project.sources)) throw ignoredHook();
		const written = await writeOverlay(hooked, options);
		return {...written, review: {...written.review, reconfigures: true}};
	}

	const configured = openBuild(build.path, project.root)!;
	const commands = readCompileCommands(configured);
	const compiled = new Set(commands.map(({file}) => path.basename(file)));
	const missed = review.stored.swaps
		.flatMap(swap => swap.sources)
		.filter(({standIn}) => !compiled.has(standIn));
	if (missed.length === 0) return {planning, plan, review, build: configured, commands};

	// Either the CMake files had changed since the last configure, or a source is not where the hook can reach it.
	const next = reloadPlanning(planning);
	const unmatched = readTextIfPresent(statePaths(build.path).unmatched)?.split('\n') ?? [];
	const stillBuilt = new Set(commands.map(({file}) => file));
	const unreachable = missed.filter(
		source =>
			unmatched.includes(hookKey(project.root, source)) &&
			stillBuilt.has(source.originals[0]!.file),
	);
	const describe = ({project: {originalCommands}}: Planning): string =>
		originalCommands
			.map(({file, flags}) => file + flags.text)
			.sort()
			.join();
	if (unreachable.length === 0 && describe(next) === describe(planning)) throw ignoredHook();
	writeStoredPlan(build.path, {
		...review.stored,
		requests: {},
		unreachable: [...review.stored.unreachable, ...unreachable.map(source => source.path)],
	});
	return writeOverlay(reloadPlanning(planning), options);
}

/**
 * Safe to kill at any point: without its stamp the build step runs, and it remakes every file from the plan, whether that
 * is the old one or the new.
 */
function writeFiles(build: BuildDirectory, {stored, generated, changed}: Review): void {
	const paths = statePaths(build.path);
	const write = (names: string[]): void => {
		for (const name of names)
			writeIfChanged(path.join(paths.directory, name), generated.get(name)!);
	};
	if (changed.length > 0) fs.rmSync(paths.stamp, {force: true});
	if (generated.size > 0) writeIfChanged(path.join(paths.directory, 'node.txt'), process.execPath);
	write(changed.filter(name => name in toolFiles));
	writeStoredPlan(build.path, stored);
	write(changed.filter(name => !(name in toolFiles)));
}

function writeEntry(build: BuildDirectory): void {
	const {entry} = statePaths(build.path);
	const chained = (originalValue(build, 'CMAKE_PROJECT_INCLUDE') ?? '')
		.split(';')
		.filter(file => file !== '' && file !== entry);
	const lines = [
		...chained.map(file => `include(${cmakeLiteral(file)})`),
		'include("${CMAKE_BINARY_DIR}/shard-tui/hook.cmake" OPTIONAL)',
	];
	writeIfChanged(entry, `# Generated by shard-tui.\n${lines.join('\n')}\n`);
}

export const hasEffect = ({changed, stale, reconfigures, switches}: Review): boolean =>
	changed.length + stale.length + Object.keys(switches).length > 0 || reconfigures;
