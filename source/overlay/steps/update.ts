import path from 'node:path';
import {type Generated, writeManifest} from '../../state/manifest.ts';
import {inTurn} from '../../state/mutex.ts';
import {statePaths} from '../../state/paths.ts';
import {
	readStoredPlan,
	type StoredPlan,
	type Swap,
	writeStoredPlan,
} from '../../state/stored-plan.ts';
import {UserError} from '../../support/errors.ts';
import {writeIfChanged} from '../../support/files.ts';
import {renderHookData} from '../hook-data.ts';

/** What a build step tells step.cmake, by its exit code. Any other code makes it fall back. */
export const outcomes = {done: 0, buildFileBehind: 3, refused: 4} as const;

export type StepResult = {outcome: keyof typeof outcomes; notices: string[]};

export function requireStoredPlan(buildPath: string): StoredPlan {
	const plan = readStoredPlan(buildPath);
	if (!plan) throw new UserError('The plan is missing.', 'Run shard-tui write.');
	return plan;
}

export function withSwaps(plan: StoredPlan, changed: Swap[]): StoredPlan {
	const byName = new Map(changed.map(swap => [swap.name, swap]));
	const swaps = plan.swaps.map(swap => byName.get(swap.name) ?? swap);
	return {...plan, swaps: swaps.filter(swap => swap.sources.length > 0)};
}

/** Returns whether CMake must run again. */
export function updateOverlay(
	buildPath: string,
	files: Generated,
	change: (plan: StoredPlan) => StoredPlan,
): boolean {
	const paths = statePaths(buildPath);
	for (const [name, text] of files) writeIfChanged(path.join(paths.directory, name), text);
	const plan = change(requireStoredPlan(buildPath));
	writeStoredPlan(buildPath, plan);
	writeManifest(buildPath, files, false);
	return writeIfChanged(paths.hookData, renderHookData(plan));
}

/** The steps of several targets run at once, and share the plan. */
export const updateOverlayInTurn = (
	buildPath: string,
	files: Generated,
	change: (plan: StoredPlan) => StoredPlan,
): Promise<boolean> => inTurn(`${buildPath} steps`, () => updateOverlay(buildPath, files, change));
