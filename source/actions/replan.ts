import {isDeepStrictEqual} from 'node:util';
import {precisionsOf} from '../lists/precision.ts';
import type {Choices} from '../model/choices.ts';
import type {Plan} from '../plan/planner.ts';
import type {Steps} from '../support/steps.ts';
import {type Account, accountOf} from '../workspace/account.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {type Outlook, searchOutlook} from '../workspace/outlook.ts';
import {type Planning, preparePlanning, searchPlanFor} from '../workspace/planning.ts';
import {openProject} from './open.ts';
import {type PlanChoice, searchChosenPlan} from './plan.ts';

/** A plan, and how it compares with the project's own build. */
export type Preview = {planning: Planning; account: Account; plan: Plan; outlook: Outlook};

/** An open project under other choices. It is read again only if they change what is read. */
export function replan(earlier: Planning, options: ProjectOptions): Planning {
	const {project} = earlier;
	const {presets = [], overrides = {}} = options;
	const differs = (name: keyof Choices): boolean =>
		!isDeepStrictEqual(overrides[name], earlier.overrides[name]);
	const generatesLists = project.settings.lists.length > 0;
	const readsAgain =
		!isDeepStrictEqual(presets, project.presets) ||
		differs('only') ||
		(generatesLists && (differs('set') || differs('precision')));
	return readsAgain ? openProject(options) : preparePlanning(project, overrides, earlier);
}

/** A rough plan at once. Where it can, it changes only what a new count affects in `earlier`. */
export function* draftPreview(
	planning: Planning,
	{rebalance}: PlanChoice,
	earlier?: Preview,
): Steps<Preview> {
	const reusable = earlier?.planning.workload === planning.workload ? earlier : undefined;
	const account = reusable?.account ?? accountOf(planning);
	const options = {draftFrom: reusable?.plan, rebalance, isQuick: true, keepsBuilt: true};
	const plan = yield* searchPlanFor(planning, options);
	return {planning, account, plan, outlook: yield* searchOutlook(planning, plan)};
}

/** The plan that `write` and `build` would use. */
export function* searchPreview({planning, account}: Preview, choice: PlanChoice): Steps<Preview> {
	const plan = yield* searchChosenPlan(planning, choice);
	return {planning, account, plan, outlook: yield* searchOutlook(planning, plan)};
}

/** Reads each instance's precisions ahead, which the options would otherwise do on their key. */
export function* readPrecisions({project}: Planning): Steps<void> {
	for (const source of project.sources) {
		for (const instance of source.instances) precisionsOf(source, instance);
		yield;
	}
}
