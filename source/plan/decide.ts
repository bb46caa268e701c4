import {doubts, worthwhileGain} from '../cost/certainty.ts';
import {largest, sum} from '../support/collections.ts';
import {usableMemory} from './memory.ts';
import type {Candidate} from './search.ts';
import type {Limits} from './types.ts';

/** A plan that is forecast to be faster than the chosen one, and why it was not chosen. */
export type HeldBack = {reason: 'built' | 'price' | 'doubt'; shards: number; wallSeconds: number};

export type Decision = Candidate & {heldBack?: HeldBack};

/**
 * Keeps the layout that stands, unless the new one wins by more than the doubt between them, and
 * repays `priceSeconds`.
 */
export function decide(
	{standing, fresh}: {standing: Candidate; fresh: Candidate},
	limits: Limits,
	priceSeconds: number,
): Decision {
	const heaviest = ({jobs}: Candidate): number => largest(jobs, job => job.bytes);
	if (heaviest(standing) > Math.max(usableMemory(limits), heaviest(fresh))) return fresh;
	if (!isClearlyFaster(fresh, standing)) return standing;

	// What is wrong with the guesses for both is no reason to prefer either.
	const extraDoubt = Math.max(0, fresh.doubt - standing.doubt);
	const cautiousGain = standing.wallSeconds - fresh.wallSeconds * (1 + extraDoubt);
	if (cautiousGain <= 0) return holdBack(standing, fresh, 'doubt');
	return repays(cautiousGain, standing, priceSeconds) ? fresh : holdBack(standing, fresh, 'price');
}

/** Of its price, what a first layout must gain back at once. Later clean builds repay the rest. */
const firstLayoutShare = 0.5;

/** The whole command must beat plain ninja even if the compiles turn out shorter than predicted. */
function repays(gain: number, standing: Candidate, priceSeconds: number): boolean {
	const {jobs, wallSeconds, cpuSeconds, doubt} = standing;
	const plainCpuSeconds = sum(jobs, job => (job.withoutLean ?? job).cpuSeconds);
	const leanGain = wallSeconds * (plainCpuSeconds / cpuSeconds - 1);
	const beatsPlainNinja = (gain + leanGain) * Math.exp(-doubt) > priceSeconds;
	const isFirstLayout = doubt > doubts.fitted && standing.shards.length === 0;
	return beatsPlainNinja && gain > priceSeconds * (isFirstLayout ? firstLayoutShare : 1);
}

export const isClearlyFaster = (fresh: Candidate, standing: Candidate): boolean =>
	fresh.wallSeconds < standing.wallSeconds * (1 - worthwhileGain);

export const holdBack = <Chosen extends Candidate>(
	chosen: Chosen,
	{shards, wallSeconds}: Candidate,
	reason: HeldBack['reason'],
): Chosen & Decision => ({...chosen, heldBack: {reason, shards: shards.length, wallSeconds}});
