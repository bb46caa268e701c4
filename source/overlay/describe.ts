import {plural} from '../support/text.ts';
import type {Review} from './review.ts';

export function reviewSummary({changed, stale, stored}: Review): string {
	const compiled = changed.filter(name => name.startsWith('sources/')).length;
	const swapped = stored.swaps.flatMap(swap => swap.sources).length;
	const swap = `${plural(swapped, 'source')} swapped for ${plural(stored.order.length, 'shard')}`;
	return `${swap}: ${plural(compiled, 'file')} to compile anew, ${stale.length} to remove`;
}

export function reviewLines({switches, changed, stale, reconfigures, stored}: Review): string[] {
	const lines = Object.entries(switches).map(([name, value]) => {
		const change = value === null ? `unset   ${name}` : `set     ${name}=${value}`;
		return `${change} (recompiles all that it affects)`;
	});
	if (reconfigures) {
		lines.push('run     cmake, to hook the shards in');
		for (const {depth, targets} of stored.jobPools) {
			lines.push(
				`limit   ${plural(targets.length, 'target')} to ${plural(depth, 'compile')} at a time`,
			);
		}
	}
	return [
		...lines,
		...changed.toReversed().map(name => `write   shard-tui/${name}`),
		...stale.map(name => `remove  shard-tui/${name}`),
	];
}
