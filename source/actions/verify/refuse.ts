import path from 'node:path';
import type {Difference} from '../../safety/compare.ts';
import {addRefusals} from '../../state/refusals.ts';
import type {Swap} from '../../state/stored-plan.ts';
import {plural} from '../../support/text.ts';

const reason = 'the compiler gives one of its kernels other machine code in a shard';

/**
 * An optimiser sees a kernel's neighbours, and only the original can show that it used them. So a
 * source with such a kernel is built as it is from now on. Returns the lines that say so.
 */
export function refuseChangedKernels(
	differences: Difference[],
	swaps: Swap[],
	{root, buildPath}: {root: string; buildPath: string},
): string[] {
	const changed = new Set(differences.map(difference => difference.file));
	const files = swaps
		.flatMap(swap => swap.sources)
		.filter(({originals}) => originals.some(({file}) => changed.has(file)))
		.map(source => path.resolve(root, source.path));
	if (files.length === 0) return [];
	addRefusals(
		buildPath,
		files.map(file => ({path: file, file, line: 1, reason})),
	);
	return [
		`shard-tui build now leaves ${plural(files.length, 'file')} whole; run it, then verify again`,
	];
}
