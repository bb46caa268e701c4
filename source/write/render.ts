import path from 'node:path';
import {generatedBanner} from '../lists/relocate.ts';
import type {Fallback} from '../lists/types.ts';
import type {BuiltSource} from '../project/sources.ts';
import {readText, readTextIfPresent} from '../support/files.ts';
import {type FilledSlot, partsOf, type Placed, type Reconciled, reconcile} from './reconcile.ts';
import {type Pool, type StoredPlan, statePaths} from './stored-plan.ts';

export type Rendered = {
	/** With its slots brought up to date. */
	plan: StoredPlan;
	/** By name inside the sources directory. */
	files: Map<string, string>;
	slots: FilledSlot[];
	added: Placed[];
	/** Slots that were left as they are, although they still hold removed rows. */
	superseded: string[];
};

export type RenderInput = {
	buildPath: string;
	sources: BuiltSource[];
	dropped: ReadonlySet<string>;
	/** Whether a slot that only lost rows may stay as it is. */
	mayKeep?: (slot: string) => boolean;
};

// ISO C++ wants a declaration in every file.
const emptyShard = 'typedef int shard_tui_empty;\n';
export const endOfPrologue = '\n// Instances\n';

/** Each swapped source that is still readable, and still compiled as its pool is. */
export function reconcilePool(
	root: string,
	pool: Pool,
	sources: Map<string, BuiltSource>,
	dropped: ReadonlySet<string>,
): Reconciled & {members: BuiltSource[]} {
	const members = pool.sources.flatMap(({path: file}) => sources.get(path.resolve(root, file)) ?? []);
	return {...reconcile(pool.slots, members, dropped), members};
}

export const byPath = (sources: BuiltSource[]): Map<string, BuiltSource> =>
	new Map(sources.map(source => [source.path, source]));

/** The text of every stand-in and shard, from today's lists. */
export function renderSources(plan: StoredPlan, {buildPath, sources, dropped, mayKeep}: RenderInput): Rendered {
	const context = {directory: statePaths(buildPath).sources, dropped};
	const known = byPath(sources);
	const rendered: Rendered = {plan: {...plan, pools: []}, files: new Map(), slots: [], added: [], superseded: []};
	for (const pool of plan.pools) {
		const {slots, added, unplaced} = reconcilePool(plan.root, pool, known, dropped);
		rendered.plan.pools.push({...pool, slots: slots.map(({slot}) => slot)});
		rendered.slots.push(...slots);
		rendered.added = rendered.added.concat(added);
		for (const {path: file, standIn, fallback} of pool.sources) {
			const source = known.get(path.resolve(plan.root, file));
			rendered.files.set(
				standIn,
				source && !unplaced.has(source) ? source.renderStandIn(context) : renderFallback(fallback),
			);
		}
		for (const {slot, members} of slots) {
			const source = members[0]?.source;
			if (!source) {
				rendered.files.set(slot.name, emptyShard);
				continue;
			}
			const {prologue, blocks} = source.renderShard(partsOf(members), context);
			const exact = `${prologue}${endOfPrologue}${blocks.join('\n')}\n`;
			const current =
				source.format.dispatches && !slot.isSpare && mayKeep?.(slot.name)
					? readTextIfPresent(path.join(context.directory, slot.name))
					: undefined;
			const isSuperset =
				current !== exact &&
				current?.startsWith(prologue + endOfPrologue) &&
				blocks.every(block => current.includes(block));
			if (isSuperset) rendered.superseded.push(slot.name);
			rendered.files.set(slot.name, isSuperset ? current! : exact);
		}
	}
	return rendered;
}

function renderFallback({file, replacements}: Fallback): string {
	if (replacements) return replacements.reduce((text, [from, to]) => text.replaceAll(from, () => to), readText(file));
	return `${generatedBanner}\n#ifdef __clang__\n#pragma clang diagnostic ignored "-Wheader-hygiene"\n#endif\n#include "${file}"\n`;
}
