import type {Basis} from '../cost/types.ts';
import {describeInstance} from '../lists/describe.ts';
import {range, sum} from '../support/collections.ts';
import {formatPercent, formatSeconds, plural} from '../support/text.ts';
import type {Decision, HeldBack} from './decide.ts';
import type {Bound, Forecast} from './types.ts';

export function describeBound({cause, longest, pool}: Bound): string {
	if (cause === 'work') return pool ? `the work in the project's pool ${pool}` : 'total work';
	if (cause === 'memory') return 'the memory budget';
	const item = longest?.items[0];
	return item
		? `one instance: ${describeInstance(item.instance)}`
		: `one file that cannot be split: ${longest?.name}`;
}

const bases = ['measured', 'learned', 'guessed'] as const;

type Work = Pick<Forecast, 'jobs' | 'cpuSeconds'>;

/**
 * The shares of the work that are compiles that ran, that follow from such, and that are guessed.
 */
export function basisShares({jobs, cpuSeconds}: Work): Record<Basis, number> {
	const shareOf = (basis: Basis): number =>
		sum(jobs, job => (job.basis === basis ? job.cpuSeconds : 0)) / (cpuSeconds || 1);
	return {measured: shareOf('measured'), learned: shareOf('learned'), guessed: shareOf('guessed')};
}

export function describeBasis(work: Work): string {
	const shares = basisShares(work);
	const shown = bases.filter(basis => shares[basis] >= 0.005);
	if (shown.length <= 1) return shown[0] ?? 'nothing to build';
	return shown.map(basis => `${formatPercent(shares[basis])} ${basis}`).join(', ');
}

/** This many standard deviations each way hold four builds in five. */
const rangeWidth = 1.3;

export type Range = {low: number; high: number};

export function rangeOf({wallSeconds, doubt}: Pick<Forecast, 'wallSeconds' | 'doubt'>): Range {
	const factor = Math.exp(rangeWidth * doubt);
	return {low: wallSeconds / factor, high: wallSeconds * factor};
}

/**
 * The highest total of the running jobs' peaks in each of `points` equal stretches of the build.
 */
export function memoryOverTime({schedule, wallSeconds}: Forecast, points: number): number[] {
	const changes = schedule.flatMap(({job, start, end}) => [
		{time: start, bytes: job.bytes},
		{time: end, bytes: -job.bytes},
	]);
	// Latest first, and at one moment the ends come before the starts.
	changes.sort((a, b) => b.time - a.time || b.bytes - a.bytes);

	let total = 0;
	return range(points).map(point => {
		const until = ((point + 1) * wallSeconds) / points;
		let peak = total;
		for (let next = changes.at(-1); next && next.time < until; next = changes.at(-1)) {
			changes.pop();
			total += next.bytes;
			peak = Math.max(peak, total);
		}
		return peak;
	});
}

const reasons: Record<HeldBack['reason'], string> = {
	built: 'that would recompile what is built; --rebalance does it',
	price: 'one build might not repay the reconfigure; --rebalance does it',
	doubt: 'that gain is within the doubt, and this layout was measured',
};

/** Why the plan is not the fastest that was found, if it is not. */
export function describeHeldBack({heldBack, wallSeconds}: Decision): string | undefined {
	if (!heldBack) return undefined;
	const layout = heldBack.shards > 0 ? plural(heldBack.shards, 'shard') : 'No shards';
	const saved = formatSeconds(wallSeconds - heldBack.wallSeconds);
	return `${layout} might save ${saved} a clean build, but ${reasons[heldBack.reason]}`;
}
