import {plural} from '../support/text.ts';
import type {Review} from './write.ts';

export function reviewSummary({changed, stale, stored}: Review): string {
	const sources = changed.filter(name => name.startsWith('sources/'));
	const swapped = stored.swaps.flatMap(swap => swap.sources).length;
	return `${plural(swapped, 'source')} swapped for ${plural(stored.order.length, 'shard')}: ${plural(sources.length, 'file')} to compile anew, ${stale.length} to remove`;
}

export const reviewLines = ({switches, changed, stale, reconfigures, stored}: Review): string[] => [
	...Object.entries(switches).map(
		([name, value]) =>
			`${value === null ? `unset   ${name}` : `set     ${name}=${value}`} (recompiles all that it affects)`,
	),
	...(reconfigures ? ['run     cmake, to hook the shards in'] : []),
	...(stored.jobPool && reconfigures
		? [`limit   plain ninja to ${plural(stored.jobPool.depth, 'compile')} at a time`]
		: []),
	...changed.toReversed().map(name => `write   shard-tui/${name}`),
	...stale.map(name => `remove  shard-tui/${name}`),
];
