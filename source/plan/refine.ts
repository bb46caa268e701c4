import {largest, sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {Dice, trade} from './moves.ts';
import {trailingJobs} from './order.ts';
import {longestShard, type Problem} from './problem.ts';
import {type Origins, reshuffleSeconds} from './reshuffle.ts';
import {loadOf} from './shard-load.ts';
import {Slots} from './slots.ts';
import type {Family, Item, Layout, Load} from './types.ts';

type Shard = Load & {items: Item[]; reshuffleSeconds: number};

/** Shards of one family that are under the same rule, and may trade instances unless frozen. */
type ShardSet = {
	family: Family;
	shards: Shard[];
	rule: 'frozen' | 'fixed count' | 'free';
	room: Load;
};

type TargetState = {sets: ShardSet[]; trailingSeconds: number[]};

/** Counted in simulated jobs and priced instances, not in time, so every machine plans alike. */
const workBudget = 1_500_000;
const mostSteps = 20_000;
const fewestUsefulSteps = 1500;

/** Among plans that end together, prefer the one with less work. That also leads off plateaus. */
export const score = (wallSeconds: number, meanLoad: number): number =>
	wallSeconds + 0.1 * meanLoad;

/** Improves a small plan by annealing: trades between shards, judged by simulating ninja. */
export function* refine(
	problem: Problem,
	packed: Layout,
	origins: Origins,
): Steps<Layout | undefined> {
	const steps = affordableSteps(problem, packed);
	if (steps < fewestUsefulSteps) return undefined;
	const targets = targetStates(problem, packed, origins);
	const sets = targets.flatMap(target => target.sets);
	const open = sets.filter(canTrade);
	const snapshot = () => sets.map(({family, shards}) => ({family, shards}));

	const dice = new Dice();
	let current = evaluate(targets, problem.slots);
	let best = {score: current, sets: snapshot()};
	for (let step = 0; step < steps; step++) {
		if (step % 64 === 0) yield;
		const set = dice.pick(open);
		if (!set) return undefined;
		const previous = set.shards;
		set.shards = neighbour(set, origins, dice) ?? previous;
		if (set.shards === previous) continue;

		const next = evaluate(targets, problem.slots);
		const temperature = 0.03 * best.score * (1 - step / steps) ** 3;
		if (next > current - temperature * Math.log(1 - dice.roll())) set.shards = previous;
		else current = next;
		// A gain too small to measure is no reason to part a row or to gather scattered ones.
		if (current < best.score * 0.999) best = {score: current, sets: snapshot()};
	}

	const layout: Layout = new Map();
	for (const {family, shards} of best.sets) {
		layout.set(family, [...(layout.get(family) ?? []), ...shards.map(shard => shard.items)]);
	}
	return layout;
}

/** A step simulates every job, and prices two shards. */
function affordableSteps({workload, assignments}: Problem, packed: Layout): number {
	const own = sum(workload.targets, ({others}) => others.length);
	const files = sum(workload.families, family =>
		packed.has(family) ? family.standIns.length : family.whole.length,
	);
	const fixed = sum(
		assignments.values(),
		({frozen, counted}) => frozen.length + counted.flat().length,
	);
	const shards = fixed + sum(packed.values(), ({length}) => length);
	if (shards === 0) return 0;
	const items = sum(packed.keys(), family => family.items.length);
	const stepCost = own + files + 2 * shards + (4 * items) / shards;
	return Math.min(mostSteps, Math.floor(workBudget / stepCost));
}

function targetStates(problem: Problem, packed: Layout, origins: Origins): TargetState[] {
	const {workload, assignments, shardBytes} = problem;
	const setsOf = (family: Family): ShardSet[] => {
		const assignment = assignments.get(family);
		const free = packed.get(family);
		if (!assignment || !free) return [];
		const room = {seconds: longestShard(family, assignment, problem), bytes: shardBytes};
		const setOf = (shards: Item[][], rule: ShardSet['rule']): ShardSet => ({
			family,
			rule,
			room,
			shards: shards.map(items => priceShard(family, items, origins)),
		});
		return [
			setOf(assignment.frozen, 'frozen'),
			...assignment.counted.map(shards => setOf(shards, 'fixed count')),
			setOf(free, 'free'),
		];
	};

	const stepSeconds = workload.steps.map(job => job.seconds);
	const targets = workload.targets.map(target => {
		const trailing = trailingJobs(workload.position, target, family => packed.has(family));
		return {
			sets: target.families.flatMap(setsOf),
			trailingSeconds: trailing.map(job => job.seconds),
		};
	});
	return [{sets: [], trailingSeconds: stepSeconds}, ...targets];
}

function priceShard(family: Family, items: Item[], origins: Origins): Shard {
	const {seconds, bytes} = loadOf(family, items);
	const workSeconds = seconds - family.setup.seconds;
	return {seconds, bytes, items, reshuffleSeconds: reshuffleSeconds(items, workSeconds, origins)};
}

const canTrade = ({rule, shards}: ShardSet): boolean =>
	rule !== 'frozen' && shards.length > (rule === 'free' ? 0 : 1);

function evaluate(targets: TargetState[], slotCount: number): number {
	const slots = new Slots(slotCount);
	let reshuffled = 0;
	for (const {sets, trailingSeconds} of targets) {
		const durations: number[] = [];
		for (const {shards} of sets) {
			for (const shard of shards) {
				durations.push(shard.seconds);
				reshuffled += shard.reshuffleSeconds;
			}
		}
		for (const seconds of durations.sort((a, b) => b - a)) slots.run(seconds);
		for (const seconds of trailingSeconds) slots.run(seconds);
	}
	return score(slots.latest + reshuffled / slotCount, slots.spread);
}

/** The set after one trade, or undefined where that would break its rule or overfill a shard. */
function neighbour(set: ShardSet, origins: Origins, dice: Dice): Shard[] | undefined {
	const {family, shards, rule, room} = set;
	const from = dice.pick(shards);
	const opensShard = rule === 'free' && (shards.length === 1 || dice.roll() < 0.1);
	const to = opensShard ? undefined : dice.pick(shards);
	if (!from || from === to) return undefined;

	const traded = trade(from.items, to?.items ?? [], dice);
	if (rule === 'fixed count' && traded.length < 2) return undefined;
	const changed = traded.map(items => priceShard(family, items, origins));
	const before = to ? [room, from, to] : [room, from];
	const grows = (measure: keyof Load): boolean =>
		largest(changed, load => load[measure]) > largest(before, load => load[measure]);
	if (grows('bytes') || grows('seconds')) return undefined;
	return [...shards.filter(shard => shard !== from && shard !== to), ...changed];
}
