import path from 'node:path';
import {placeOf} from '../../lists/describe.ts';
import type {Written} from '../../overlay/write.ts';
import {readRefusals} from '../../state/refusals.ts';
import {formatSeconds, plural} from '../../support/text.ts';
import type {Project} from '../../workspace/load.ts';
import {pendingWork} from '../build/compiles.ts';

/** Where the loop stands after an edit. */
export type Outlook = {
	lines: string[];
	/** `held`: a list cannot be read, as while it is half typed, so nothing builds unasked. */
	state: 'current' | 'pending' | 'held';
};

/** Undefined unless an edit has made a list unreadable. */
export function heldOutlook(before: Project, after: Project): Outlook | undefined {
	const swapped = before.stored?.swaps.flatMap(swap => swap.sources) ?? [];
	const readable = new Set(
		[...before.sources, ...swapped].map(source => path.resolve(before.root, source.path)),
	);
	const refusals = readRefusals(after.buildPath);
	const broken = after.skipped.find(entry => readable.has(entry.path) && !refusals.has(entry.path));
	if (!broken) return undefined;
	return {
		lines: [`${placeOf(before.root, broken)}: ${broken.reason}`, 'Waiting for the next save'],
		state: 'held',
	};
}

/** `changes` describe what was saved. */
export function rebuildOutlook(
	written: Written,
	targets: string[],
	changes: string[],
	wasSaved: boolean,
): Outlook {
	const {review} = written;
	const {compiles: pending, withKernels, seconds} = pendingWork(written, targets);
	const time = formatSeconds(seconds);
	const lines = [
		...changes,
		pending.length > 0
			? `Rebuilds ${plural(pending.length, 'file')}, ${withKernels} with kernels, in about ${time}`
			: 'Nothing to recompile',
	];
	if (review.superseded.length > 0) {
		const shards = plural(review.superseded.length, 'shard');
		lines.push(`Superseded rows stay, unregistered, in ${shards}; shard-tui build takes them out`);
	}
	return {lines, state: pending.length > 0 || wasSaved ? 'pending' : 'current'};
}
