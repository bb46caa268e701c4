import {sum} from '../support/collections.ts';
import type {Steps} from '../support/steps.ts';
import {driftOf} from './drift.ts';
import {loadOf} from './jobs.ts';
import {longestShard, type Problem} from './pour.ts';
import {trailingJobs} from './simulate.ts';
import {Slots} from './slots.ts';
import type {Family, Item, Layout, Load} from './types.ts';

type Shard = Load & {items: Item[]; drift: number};

/** Shards that may trade instances. */
type Market = {family: Family; shards: Shard[]; isCountFixed: boolean; isFrozen: boolean};

/** Counted in simulated jobs and priced instances, not in time, so that a plan is the same on every machine. */
const workBudget = 2_500_000;
const mostSteps = 20_000;
const fewestUsefulSteps = 1500;

/** Among plans that end together, prefer the one with less work; the spread also leads the search off plateaus. */
export const score = (wallSeconds: number, meanLoad: number): number =>
	wallSeconds + 0.1 * meanLoad;

function seededRandom(): () => number {
	let state = 0x9e_37_79_b9;
	return () => {
		state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
		return state / 2 ** 32;
	};
}

/** Improves a small plan by annealing: moves and swaps between shards, judged by simulating ninja. */
export function* refine(problem: Problem, poured: Layout): Steps<Layout | undefined> {
	const {workload, assignments, jobs, shardBytes, origins} = problem;
	const shardOf = (family: Family, items: Item[]): Shard => ({
		...loadOf(family, items),
		items,
		drift: driftOf(family, items, origins),
	});
	const targets = workload.targets.map(target => ({
		trailing: trailingJobs(workload, target, family => poured.has(family)).map(job => job.seconds),
		markets: target.families
			.filter(family => poured.has(family))
			.flatMap((family): Market[] => {
				const {frozen, counted} = assignments.get(family)!;
				const market = (shards: Item[][], isCountFixed: boolean, isFrozen = false): Market => ({
					family,
					shards: shards.map(items => shardOf(family, items)),
					isCountFixed,
					isFrozen,
				});
				return [
					market(frozen, true, true),
					...counted.map(shards => market(shards, true)),
					market(poured.get(family)!, false),
				];
			}),
	}));
	const markets = targets.flatMap(target => target.markets);
	const open = markets.filter(
		({shards, isFrozen, isCountFixed}) => !isFrozen && shards.length > (isCountFixed ? 1 : 0),
	);
	const shards = markets.flatMap(market => market.shards);
	const stepCost =
		sum(targets, target => target.trailing.length) +
		2 * shards.length +
		(4 * sum(shards, shard => shard.items.length)) / shards.length;
	const steps = Math.min(mostSteps, Math.floor(workBudget / stepCost));
	if (open.length === 0 || steps < fewestUsefulSteps) return undefined;

	const evaluate = (): number => {
		const slots = new Slots(Math.min(jobs, stepCost) | 0);
		let drift = 0;
		for (const target of targets) {
			const seconds: number[] = [];
			for (const market of target.markets) {
				for (const shard of market.shards) seconds.push(shard.seconds);
				drift += sum(market.shards, shard => shard.drift);
			}
			for (const value of seconds.sort((a, b) => b - a)) slots.run(value);
			for (const value of target.trailing) slots.run(value);
		}
		return score(slots.latest + drift / jobs, slots.spread);
	};

	const random = seededRandom();
	const pick = <Value>(values: Value[]): Value => values[Math.floor(random() * values.length)]!;
	const someOf = ({items}: Shard): Item[] => {
		const [item, draw] = [pick(items), random()];
		if (draw < 0.3) return [item];
		return draw < 0.95 ? items.filter(other => other.group === item.group) : items;
	};
	const neighbour = ({family, shards: current, isCountFixed}: Market): Shard[] | undefined => {
		const from = pick(current);
		const to =
			!isCountFixed && (current.length === 1 || random() < 0.1) ? undefined : pick(current);
		if (from === to) return undefined;
		const [given, taken] = [new Set(someOf(from)), new Set(to && random() < 0.5 ? someOf(to) : [])];
		const changed = [
			[...from.items.filter(item => !given.has(item)), ...taken],
			[...(to?.items ?? []).filter(item => !taken.has(item)), ...given],
		]
			.filter(items => items.length > 0)
			.map(items => shardOf(family, items));
		const isTooLarge = (shard: Shard): boolean =>
			shard.bytes > Math.max(shardBytes, from.bytes, to?.bytes ?? 0) ||
			shard.seconds > Math.max(longestShard(family, problem), from.seconds, to?.seconds ?? 0);
		if ((isCountFixed && changed.length < 2) || changed.some(isTooLarge)) return undefined;
		return [...current.filter(shard => shard !== from && shard !== to), ...changed];
	};

	let current = evaluate();
	let best = {score: current, shards: markets.map(market => market.shards)};
	for (let step = 0; step < steps; step++) {
		if (step % 64 === 0) yield;
		const market = pick(open);
		const previous = market.shards;
		market.shards = neighbour(market) ?? previous;
		if (market.shards === previous) continue;
		const next = evaluate();
		const temperature = 0.03 * best.score * (1 - step / steps) ** 3;
		if (next > current - temperature * Math.log(1 - random())) market.shards = previous;
		else current = next;
		// A gain too small to measure is no reason to part a group or to unscatter guessed rows.
		if (current < best.score * 0.999)
			best = {score: current, shards: markets.map(other => other.shards)};
	}

	const layout: Layout = new Map(Array.from(poured.keys(), family => [family, []]));
	for (const [index, {family}] of markets.entries())
		layout.get(family)!.push(...best.shards[index]!.map(shard => shard.items));
	return layout;
}
