import {describeInstance} from '../lists/describe.ts';
import {sum} from '../support/collections.ts';
import {formatPercent} from '../support/text.ts';
import type {Bound, Forecast} from './types.ts';

export function describeBound({cause, longest}: Bound): string {
	if (cause === 'work') return 'total work';
	if (cause === 'memory') return 'the memory budget';
	const item = longest?.items[0];
	return item
		? `one instance: ${describeInstance(item.instance)}`
		: `one file that cannot be split: ${longest?.name}`;
}

/** How much of the predicted time rests on measurements, on similar ones, or on guesses. */
export function describeBasis({jobs, cpuSeconds}: Forecast): string {
	const shares = (['measured', 'learned', 'guessed'] as const)
		.map(basis => ({
			basis,
			share: sum(jobs, job => (job.basis === basis ? job.cpuSeconds : 0)) / cpuSeconds,
		}))
		.filter(({share}) => share >= 0.005);
	return (
		shares
			.map(({basis, share}) => (shares.length === 1 ? basis : `${formatPercent(share)} ${basis}`))
			.join(', ') || 'nothing to build'
	);
}
