import type {RunOptions} from '../lists/preprocessor/preprocessor.ts';
import type {Progress} from '../model/progress.ts';
import {expandProject, loadProjectFully} from '../workspace/expansion.ts';
import {loadProject, type Project, type ProjectOptions} from '../workspace/load.ts';
import {assertListsExist, type Planning, preparePlanning} from '../workspace/planning.ts';

/** The first look at a project. It runs no compiler, so `project.pending` may not be empty. */
export const openProject = (options: ProjectOptions): Planning =>
	toPlanning(loadProject({...options, recall: {skipsChecks: true}}), options);

/** The whole project, as a plan must see it. */
export const readProject = async (options: ProjectOptions, run?: RunOptions): Promise<Planning> =>
	toPlanning(await loadProjectFully(options, run), options);

/** As `readProject`, for what is only shown. No shard can be rendered from it. */
export const previewProject = (options: ProjectOptions, run: RunOptions): Promise<Planning> =>
	readProject({...options, recall: {skipsChecks: run.skipsChecks}}, run);

/** Completes a first look for the screens. Where it lacks nothing, it is returned as it is. */
export async function finishReading(planning: Planning, progress: Progress): Promise<Planning> {
	const recall = {skipsChecks: true};
	const options = {...optionsOf(planning), recall, expandsAll: true};
	const project = await expandProject(planning.project, options, {...progress, ...recall});
	return project === planning.project ? planning : preparePlanning(project);
}

function toPlanning(project: Project, options: ProjectOptions): Planning {
	const planning = preparePlanning(project);
	// Remembered names may lie outside today's selection, so only those just typed are checked.
	const typed = options.forgetsStored ? {} : (options.overrides ?? {});
	if (project.pending.length === 0) {
		assertListsExist(planning, typed.listShards ?? {}, typed.set ?? []);
	}
	return planning;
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
