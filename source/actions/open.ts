import type {Progress} from '../model/progress.ts';
import {loadProject, type ProjectOptions} from '../workspace/load.ts';
import {assertListsExist, type Planning, preparePlanning} from '../workspace/planning.ts';

/** The first look at a project. It runs no compiler. */
export function openProject(options: ProjectOptions): Planning {
	const planning = preparePlanning(loadProject(options));
	// Remembered names may lie outside today's selection, so only those just typed are checked.
	const typed = options.forgetsStored ? {} : (options.overrides ?? {});
	assertListsExist(planning, typed.listShards ?? {}, typed.set ?? []);
	return planning;
}

/** The whole project, as a plan must see it. */
export async function readProject(
	options: ProjectOptions,
	_progress: Progress = {},
): Promise<Planning> {
	return openProject(options);
}

/** What opens this project again under the same choices. */
export const optionsOf = ({
	project,
	overrides,
}: Pick<Planning, 'project' | 'overrides'>): ProjectOptions => ({
	source: project.root,
	build: project.buildPath,
	presets: project.presets,
	overrides,
	forgetsStored: true,
});
