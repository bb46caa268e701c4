import type {Progress} from '../model/progress.ts';
import {type Review, reviewWrite} from '../overlay/review.ts';
import {type Written, writeOverlay} from '../overlay/write.ts';
import type {Plan} from '../plan/planner.ts';
import {inBuildDirectory} from '../state/lock.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {runGenerators} from './generate.ts';
import {optionsOf, readProject} from './open.ts';
import {chosenPlan, type PlanChoice, withSavedChoices} from './plan.ts';

export type WriteRequest = PlanChoice & Progress;

/** What `write` would do. Nothing is written. */
export function previewWrite(planning: Planning, choice: PlanChoice): {plan: Plan; review: Review} {
	const plan = chosenPlan(planning, choice);
	return {plan, review: reviewWrite(planning, plan, {reusesFiles: choice.plan === undefined})};
}

export const write = (options: ProjectOptions, request: WriteRequest): Promise<Written> =>
	inBuildDirectory(options, () => writeUnderLock(options, request));

export async function writeUnderLock(
	options: ProjectOptions,
	request: WriteRequest,
): Promise<Written> {
	const {signal, onStep} = request;
	let planning = await readProject(withSavedChoices(options, request), request);
	const reload = (current: Planning): Promise<Planning> =>
		readProject(withSavedChoices(optionsOf(current), request), request);
	if (await runGenerators(planning.project, request)) planning = await reload(planning);
	return writeOverlay(planning, {
		reload,
		makePlan: current => chosenPlan(current, request),
		reusesFiles: request.plan === undefined,
		signal,
		onStep,
	});
}
