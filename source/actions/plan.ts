import type {Plan} from '../plan/planner.ts';
import {finish, type Steps} from '../support/steps.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {type Planning, searchPlanFor} from '../workspace/planning.ts';
import {applySavedPlan, readSavedPlan} from '../workspace/saved-plan.ts';

/** Where the shards come from. A preview, a write and a build all ask this way, so they agree. */
export type PlanChoice = {
	/** Plan afresh, even where that recompiles shards that are built. */
	rebalance?: boolean;
	/** The file of a saved plan, to use in place of the planner. */
	plan?: string;
};

export function* searchChosenPlan(planning: Planning, {rebalance, plan}: PlanChoice): Steps<Plan> {
	if (plan !== undefined) return applySavedPlan(planning, readSavedPlan(plan)).plan;
	return yield* searchPlanFor(planning, {rebalance, keepsBuilt: true});
}

export const chosenPlan = (planning: Planning, choice: PlanChoice): Plan =>
	finish(searchChosenPlan(planning, choice));

/** A saved plan brings the selection that it was made for. */
export function withSavedChoices(options: ProjectOptions, {plan}: PlanChoice): ProjectOptions {
	if (plan === undefined) return options;
	const {only = ['**'], strategy, precision = [], genericOnly = []} = readSavedPlan(plan).choices;
	const overrides = {...options.overrides, only, strategy, precision, genericOnly};
	return {...options, overrides, expandsAll: true};
}
