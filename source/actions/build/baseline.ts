import {unique} from '../../support/collections.ts';
import type {Planning} from '../../workspace/planning.ts';
import {type PendingWork, wallSecondsOf} from './compiles.ts';

/** The forecast for plain ninja on the project's own files, where the same things need compiling. */
export function baselineSecondsOf({costs, limits}: Planning, {compiles}: PendingWork): number {
	const own = compiles.flatMap(({job}) => {
		if (job.kind === 'stand-in' || job.kind === 'spare') return [];
		if (job.kind !== 'shard') return job;
		const sources = new Set(job.items.map(({source}) => source));
		return job.family?.whole.filter(({source}) => source && sources.has(source)) ?? [];
	});
	return (
		costs.startupSeconds +
		wallSecondsOf(
			unique(own).map(job => job.seconds),
			limits.jobs,
		)
	);
}
