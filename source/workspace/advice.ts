import {describeInstance, placeOf} from '../lists/describe.ts';
import {precisionsOf} from '../lists/precision.ts';
import type {Choices} from '../model/choices.ts';
import type {Instance} from '../model/instance.ts';
import {describeBound} from '../plan/explain.ts';
import type {Plan} from '../plan/planner.ts';
import {forecast} from '../plan/simulate.ts';
import type {Forecast, Layout, Workload} from '../plan/types.ts';
import {detectMachine} from '../project/machine.ts';
import {descending, groupBy, minBy, sum, uniqueBy} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {firstFew, formatSeconds, plural} from '../support/text.ts';
import type {Project} from './load.ts';
import {type Planning, preparePlanning, searchPlanFor} from './planning.ts';
import {configuredArchitectures} from './switches.ts';
import {searchWrittenLayout} from './written.ts';

/** Another way to build, and the flags that ask for it. */
type Change = {text: string; choices: Choices; flags: string; dropsKernels: boolean};

/** A change worth making, with what it would save on a clean build. */
export type Action = Change & {savedSeconds: number};

export type Advice = {actions: Action[]; notes: string[]};

const worthMentioning = 0.05;
const mostActions = 4;
const mostRepeats = 3;

/** The build directory as it stands, at today's costs. */
export function currentForecast(planning: Planning): Forecast {
	const layout: Layout = new Map();
	for (const [family, {shards}] of finish(searchWrittenLayout(planning))) {
		if (shards) layout.set(family, shards);
	}
	return forecast(planning.workload, layout, planning.limits);
}

export const advise = (planning: Planning): Advice => finish(searchAdvice(planning));

/** Changes that keep every kernel come first. */
export function* searchAdvice(planning: Planning): Steps<Advice> {
	const {project, overrides} = planning;
	const now = currentForecast(planning);
	const fresh = yield* searchPlanFor(planning, {rebalance: true});
	const actions = [{...rebalancing(now, fresh), savedSeconds: now.wallSeconds - fresh.wallSeconds}];
	for (const change of [...otherPlans(planning), ...fewerKernels(planning)]) {
		const changed = preparePlanning(project, {...overrides, ...change.choices}, planning);
		const {wallSeconds} = yield* searchPlanFor(changed, {rebalance: true, isQuick: true});
		const before = change.dropsKernels ? fresh : now;
		actions.push({...change, savedSeconds: before.wallSeconds - wallSeconds});
	}

	const worthwhile = descending(actions, action => action.savedSeconds)
		.filter(({savedSeconds}) => savedSeconds > worthMentioning * now.wallSeconds)
		.sort((a, b) => Number(a.dropsKernels) - Number(b.dropsKernels));
	return {
		actions: worthwhile.slice(0, mostActions),
		notes: [...boundNotes(fresh), ...repeatNotes(project)],
	};
}

const keeping = (text: string, choices: Choices, flags: string): Change => ({
	text,
	choices,
	flags,
	dropsKernels: false,
});

const dropping = (text: string, choices: Choices, flags: string): Change => ({
	...keeping(text, choices, flags),
	dropsKernels: true,
});

function rebalancing(now: Forecast, fresh: Plan): Change {
	const count = fresh.shards.length;
	const text =
		count === now.shards.length ? 'Rebalance the shards' : `Build as ${plural(count, 'shard')}`;
	return keeping(text, {}, '--rebalance');
}

function* otherPlans({choices, limits}: Pick<Planning, 'choices' | 'limits'>): Generator<Change> {
	const {strategy = 'balanced', shards, listShards = {}} = choices;
	if (strategy !== 'balanced' || shards !== undefined || Object.keys(listShards).length > 0) {
		const automatic: Choices = {strategy: 'balanced', shards: undefined, listShards: {}};
		yield keeping(
			'Let the planner choose the shards',
			automatic,
			'--strategy balanced --shards auto',
		);
	}
	const {jobs} = detectMachine();
	if (limits.jobs < jobs)
		yield keeping(`Use all ${jobs} cores`, {jobs}, `--jobs ${jobs} --rebalance`);
}

function* fewerKernels({choices, project, workload}: Planning): Generator<Change> {
	const [first, ...otherArchitectures] = choices.arch?.length
		? choices.arch
		: configuredArchitectures(project);
	if (first !== undefined && otherArchitectures.length > 0) {
		yield dropping(`Build for ${first} only`, {arch: [first]}, `--arch ${first}`);
	}

	const precisions = precisionCosts(workload);
	const dearest = minBy(precisions, ({seconds}) => -seconds);
	const precision = precisions.filter(other => other !== dearest).map(({name}) => name);
	if (dearest && precision.length > 0) {
		yield dropping(`Leave out ${dearest.name}`, {precision}, `--precision ${precision.join()}`);
	}
}

/** Of the instances that can be turned off. */
function precisionCosts({families}: Workload) {
	const items = families.flatMap(family => family.items);
	const optional = items.filter(({source}) => source.format.canDropInstances);
	const byPrecision = groupBy(optional, ({source, instance}) => precisionsOf(source, instance)[0]);
	return [...byPrecision].flatMap(([name, members]) =>
		name === undefined ? [] : {name, seconds: sum(members, item => item.seconds)},
	);
}

const boundNotes = ({bound}: Plan): string[] =>
	bound.cause === 'work' && bound.pool === undefined
		? []
		: [`No plan beats ${formatSeconds(bound.seconds)}, set by ${describeBound(bound)}`];

function repeatNotes({root, sources}: Pick<Project, 'root' | 'sources'>): string[] {
	const place = (instance: Instance): string => placeOf(root, instance);
	const repeats = sources.flatMap(({instances}) => {
		const active = instances.filter(({isActive}) => isActive);
		return [...groupBy(active, ({id}) => id).values()].flatMap(copies => copies.slice(1));
	});
	const notes = uniqueBy(repeats, place).map(
		instance => `${place(instance)} repeats an earlier row: ${describeInstance(instance)}`,
	);
	return firstFew(notes, mostRepeats, 'more repeated row');
}

export function describeAction({text, savedSeconds, dropsKernels}: Action): string {
	const warning = dropsKernels ? ', and drops kernels' : '';
	return `${text}: saves ${formatSeconds(savedSeconds)} a clean build${warning}`;
}
