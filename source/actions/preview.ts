import type {Progress} from '../model/progress.ts';
import type {Review} from '../overlay/review.ts';
import type {Plan} from '../plan/planner.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {applySavedPlan, readSavedPlan, saveSavedPlan} from '../workspace/saved-plan.ts';
import {previewProject, readProject} from './open.ts';
import {chosenPlan, type PlanChoice, withSavedChoices} from './plan.ts';
import {previewWrite} from './write.ts';

/* What `plan`, `write --dry-run` and `write --check` show. None of it changes the build. */

type Request = PlanChoice & Progress;

/** `save` names a file for the plan, which a team can commit. */
export async function previewPlan(
	options: ProjectOptions,
	request: Request & {save?: string},
): Promise<{planning: Planning; plan: Plan}> {
	const planning = await previewProject(options, request);
	const plan = chosenPlan(planning, request);
	if (request.save) saveSavedPlan(request.save, planning, plan);
	return {planning, plan};
}

export async function previewChanges(
	options: ProjectOptions,
	request: Request,
): Promise<{planning: Planning; review: Review}> {
	const planning = await readProject(withSavedChoices(options, request), request);
	return {planning, review: previewWrite(planning, request).review};
}

/** How many instances the lists have gained and lost since a plan was saved. */
export async function compareSavedPlan(
	options: ProjectOptions,
	file: string,
	progress: Progress,
): Promise<{added: number; removed: number}> {
	const planning = await readProject(withSavedChoices(options, {plan: file}), progress);
	const {added, removed} = applySavedPlan(planning, readSavedPlan(file));
	return {added, removed};
}
