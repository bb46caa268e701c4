import {worthwhileGain} from '../cost/certainty.ts';
import {largest} from '../support/collections.ts';
import {usableMemory} from './memory.ts';
import type {Candidate} from './search.ts';
import type {Limits} from './types.ts';

/** A plan that is forecast to be faster than the chosen one, and why it was not chosen. */
export type HeldBack = {reason: 'built' | 'price' | 'doubt'; shards: number; wallSeconds: number};

export type Decision = Candidate & {heldBack?: HeldBack};

/**
 * Keeps the layout that stands, unless the new one wins by more than the doubt between them, and
 * repays `priceSeconds` in its first build.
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
	return cautiousGain <= priceSeconds ? holdBack(standing, fresh, 'price') : fresh;
}

export const isClearlyFaster = (fresh: Candidate, standing: Candidate): boolean =>
	fresh.wallSeconds < standing.wallSeconds * (1 - worthwhileGain);

export const holdBack = <Chosen extends Candidate>(
	chosen: Chosen,
	{shards, wallSeconds}: Candidate,
	reason: HeldBack['reason'],
): Chosen & Decision => ({...chosen, heldBack: {reason, shards: shards.length, wallSeconds}});
