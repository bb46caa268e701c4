import {describeInstance, placeOf} from '../lists/describe.ts';
import {precisionsOf} from '../lists/precision.ts';
import type {Choices} from '../model/choices.ts';
import {describeBound} from '../plan/explain.ts';
import {forecast} from '../plan/simulate.ts';
import type {Forecast} from '../plan/types.ts';
import {detectMachine} from '../project/machine.ts';
import {descending, groupBy, minBy, sum} from '../support/collections.ts';
import {formatSeconds, plural} from '../support/text.ts';
import {type Planning, planFor, preparePlanning, writtenLayout} from './planning.ts';
import {configuredArchitectures} from './switches.ts';

/** A change worth making, with what it would save on a clean build. */
export type Action = {
	text: string;
	savedSeconds: number;
	choices: Choices;
	flags: string;
	dropsKernels: boolean;
};

export type Advice = {actions: Action[]; notes: string[]};

const worthMentioning = 0.05;
const mostActions = 4;

/** The build directory as it stands, at today's costs. */
export function currentForecast(planning: Planning): Forecast {
	const swapped = [...writtenLayout(planning)].flatMap(([family, {shards}]) =>
		shards ? [[family, shards] as const] : [],
	);
	return forecast(planning.workload, new Map(swapped), planning.limits);
}

export function advise(planning: Planning): Advice {
	const {project, overrides, limits, workload} = planning;
	const now = currentForecast(planning);
	const fresh = planFor(planning, {rebalance: true});
	const action = (text: string, choices: Choices, flags: string, dropsKernels = false): Action => {
		const {wallSeconds} = planFor(preparePlanning(project, {...overrides, ...choices}, planning), {
			rebalance: true,
		});
		return {
			text,
			choices,
			flags,
			dropsKernels,
			savedSeconds: (dropsKernels ? fresh.wallSeconds : now.wallSeconds) - wallSeconds,
		};
	};

	const change = fresh.shards.length - now.shards.length;
	const reshape =
		change === 0
			? 'Rebalance the shards'
			: `${change > 0 ? 'Split' : 'Merge'} into ${plural(fresh.shards.length, 'shard')}`;
	const {jobs: cores} = detectMachine();
	const {strategy = 'balanced', shards, listShards = {}} = planning.choices;
	const architectures = planning.choices.arch?.length
		? planning.choices.arch
		: configuredArchitectures(planning.project);
	const byPrecision = groupBy(
		workload.families.flatMap(family => family.items),
		({source, instance}) => precisionsOf(source, instance)[0],
	);
	byPrecision.delete(undefined);
	const dearest = minBy(byPrecision, ([, items]) => -sum(items, item => item.seconds))?.[0];
	const others = [...byPrecision.keys()].filter(name => name !== dearest).map(name => name!);
	const candidates = [
		{
			text: reshape,
			choices: {},
			flags: '--rebalance',
			dropsKernels: false,
			savedSeconds: now.wallSeconds - fresh.wallSeconds,
		},
		(strategy !== 'balanced' || shards !== undefined || Object.keys(listShards).length > 0) &&
			action(
				'Let the planner choose the shards',
				{strategy: 'balanced', shards: undefined, listShards: {}},
				'--strategy balanced --shards auto',
			),
		limits.jobs < cores &&
			action(`Use all ${cores} cores`, {jobs: cores}, `--jobs ${cores} --rebalance`),
		architectures.length > 1 &&
			action(
				`Build for ${architectures[0]} only`,
				{arch: architectures.slice(0, 1)},
				`--arch ${architectures[0]}`,
				true,
			),
		others.length > 0 &&
			action(`Leave out ${dearest}`, {precision: others}, `--precision ${others.join()}`, true),
	];
	const actions = descending(
		candidates.filter(candidate => candidate !== false),
		({savedSeconds, dropsKernels}) => (dropsKernels ? 0 : now.wallSeconds) + savedSeconds,
	)
		.filter(({savedSeconds}) => savedSeconds > worthMentioning * now.wallSeconds)
		.slice(0, mostActions);

	const repeats = project.sources.flatMap(source =>
		[
			...groupBy(
				source.instances.filter(({isActive}) => isActive),
				({id}) => id,
			).values(),
		].flatMap(copies => copies.slice(1)),
	);
	const repeated = [
		...new Map(repeats.map(instance => [placeOf(project.root, instance), instance])),
	];
	const notes = [
		...(fresh.bound.cause === 'work'
			? []
			: [
					`No plan beats ${formatSeconds(fresh.bound.seconds)}, set by ${describeBound(fresh.bound)}`,
				]),
		...repeated
			.slice(0, 3)
			.map(([place, instance]) => `${place} repeats an earlier row: ${describeInstance(instance)}`),
		...(repeated.length > 3
			? [`${plural(repeated.length - 3, 'more row')} repeat an earlier one`]
			: []),
	];
	return {actions, notes};
}

export const describeAction = ({text, savedSeconds, dropsKernels}: Action): string =>
	`${text}: saves ${formatSeconds(savedSeconds)} a clean build${dropsKernels ? ', and drops kernels' : ''}`;
