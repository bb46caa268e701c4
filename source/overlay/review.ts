import fs from 'node:fs';
import path from 'node:path';
import type {Plan} from '../plan/planner.ts';
import type {CacheChanges} from '../project/configure.ts';
import {type BuildDirectory, requireBuild} from '../project/locate.ts';
import {differingChanges} from '../state/cache-changes.ts';
import {asGenerated, type Generated, pendingChanges} from '../state/manifest.ts';
import {statePaths} from '../state/paths.ts';
import {readText, statOf} from '../support/files.ts';
import {packageRoot} from '../support/package-root.ts';
import {hasUnhookedUnits} from '../workspace/declared.ts';
import type {Planning} from '../workspace/planning.ts';
import {switchChanges} from '../workspace/switches.ts';
import {renderHookData} from './hook-data.ts';
import {type Materialized, materialize} from './materialize.ts';
import {type RenderInput, renderSwaps} from './render.ts';

/** What a write would do. Names are relative to the state directory. */
export type Review = Materialized & {
	generated: Generated;
	changed: string[];
	stale: string[];
	/** The project's own switches that would change; that recompiles what they affect. */
	switches: CacheChanges;
	reconfigures: boolean;
	/** Shard files that were left with removed instances in them. */
	superseded: string[];
};

export type ReviewOptions = {reusesFiles?: boolean; mayKeep?: RenderInput['mayKeep']};

export function reviewWrite(
	planning: Planning,
	plan: Plan,
	{reusesFiles, mayKeep}: ReviewOptions = {},
): Review {
	const {project, dropped, choices} = planning;
	const {root, sources} = project;
	const build = requireBuild(project);
	const paths = statePaths(build.path);
	const materialized = materialize(planning, plan, reusesFiles);
	const input = {root, buildPath: build.path, sources, dropped: dropped.ids, mayKeep};
	const {swaps, files, superseded} = renderSwaps(materialized.stored.swaps, input);
	const stored = {...materialized.stored, swaps};

	const isHooked = build.cache.get('CMAKE_PROJECT_INCLUDE') === paths.entry;
	const needsHook = isHooked || swaps.length + stored.declared.length + stored.jobPools.length > 0;
	const generated: Generated = new Map(
		needsHook
			? [
					[path.basename(paths.hookData), renderHookData(stored)],
					...readToolFiles(),
					...project.declared.files,
					...asGenerated(files),
				]
			: [],
	);
	const {changed, stale} = pendingChanges(build.path, generated);

	const compiled = new Set(project.currentCommands.map(({file}) => file));
	const isBehind =
		changed.some(isCMakeFile) ||
		isHookOutdated(build) ||
		hasUnhookedUnits(sources) ||
		[...files.keys()].some(name => !compiled.has(path.join(paths.sources, name)));
	return {
		stored,
		fileNames: materialized.fileNames,
		generated,
		changed,
		stale,
		switches: switchChanges(project, build, choices),
		reconfigures: needsHook && isBehind,
		superseded,
	};
}

export const hasEffect = ({changed, stale, reconfigures, switches}: Review): boolean =>
	changed.length + stale.length + Object.keys(switches).length > 0 || reconfigures;

/** The cache variables that the hook needs and does not have yet. */
export const hookSettings = (build: BuildDirectory): CacheChanges =>
	differingChanges(build, {
		CMAKE_PROJECT_INCLUDE: statePaths(build.path).entry,
		CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
	});

const isCMakeFile = (name: string): boolean => name.endsWith('.cmake') || name === 'CMakeLists.txt';

function isHookOutdated(build: BuildDirectory): boolean {
	const {entry, hookData} = statePaths(build.path);
	const savedAt = (file: string): number => statOf(file)?.mtimeMs ?? 0;
	return (
		Object.keys(hookSettings(build)).length > 0 ||
		!statOf(entry) ||
		savedAt(hookData) > savedAt(path.join(build.path, 'build.ninja'))
	);
}

/** They are copied, because the package may lie in npx's cache, which can vanish. */
function readToolFiles(): Array<[name: string, text: string]> {
	const directory = path.join(packageRoot, 'dist/overlay');
	// The hook comes last, as it includes the others.
	const names = fs.readdirSync(directory).filter(name => name !== 'hook.cmake');
	return [...names, 'hook.cmake'].map(name => [name, readText(path.join(directory, name))]);
}
