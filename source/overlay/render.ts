import path from 'node:path';
import {generatedBanner} from '../lists/relocate.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Fallback} from '../lists/types.ts';
import {statePaths} from '../state/paths.ts';
import {byPath, type FilledFile, type Placed, partsOf, reconcileSwap} from '../state/reconcile.ts';
import type {StoredPlan} from '../state/stored-plan.ts';
import {readText, readTextIfPresent} from '../support/files.ts';

export type Rendered = {
	/** With its shardFiles brought up to date. */
	plan: StoredPlan;
	/** By name inside the sources directory. */
	files: Map<string, string>;
	shardFiles: FilledFile[];
	added: Placed[];
	/** Slots that were left as they are, although they still hold removed rows. */
	superseded: string[];
};

export type RenderInput = {
	buildPath: string;
	sources: BuiltSource[];
	dropped: ReadonlySet<string>;
	/** Whether a shardFile that only lost rows may stay as it is. */
	mayKeep?: (shardFile: string) => boolean;
};

// ISO C++ wants a declaration in every file.
const emptyShard = 'typedef int shard_tui_empty;\n';

/** The text of every stand-in and shard, from today's lists. */
export function renderSources(
	plan: StoredPlan,
	{buildPath, sources, dropped, mayKeep}: RenderInput,
): Rendered {
	const context = {directory: statePaths(buildPath).sources, dropped};
	const known = byPath(sources);
	const rendered: Rendered = {
		plan: {...plan, swaps: []},
		files: new Map(),
		shardFiles: [],
		added: [],
		superseded: [],
	};
	for (const swap of plan.swaps) {
		const {shardFiles, added, unplaced} = reconcileSwap(plan.root, swap, known, dropped);
		rendered.plan.swaps.push({...swap, shardFiles: shardFiles.map(({shardFile}) => shardFile)});
		rendered.shardFiles.push(...shardFiles);
		rendered.added = rendered.added.concat(added);
		for (const {path: file, standIn, fallback} of swap.sources) {
			const source = known.get(path.resolve(plan.root, file));
			rendered.files.set(
				standIn,
				source && !unplaced.has(source) ? source.renderStandIn(context) : renderFallback(fallback),
			);
		}
		for (const {shardFile, members} of shardFiles) {
			const source = members[0]?.source;
			if (!source) {
				rendered.files.set(shardFile.name, emptyShard);
				continue;
			}
			const exact = source.renderShard(partsOf(members), context);
			const current =
				!shardFile.isSpare && mayKeep?.(shardFile.name)
					? readTextIfPresent(path.join(context.directory, shardFile.name))
					: undefined;
			const isSuperset =
				current !== undefined && current !== exact && source.format.covers?.(current, exact);
			if (isSuperset) rendered.superseded.push(shardFile.name);
			rendered.files.set(shardFile.name, isSuperset ? current : exact);
		}
	}
	return rendered;
}

function renderFallback({file, replacements}: Fallback): string {
	if (replacements)
		return replacements.reduce(
			(text, [from, to]) => text.replaceAll(from, () => to),
			readText(file),
		);
	return `${generatedBanner}\n#ifdef __clang__\n#pragma clang diagnostic ignored "-Wheader-hygiene"\n#endif\n#include "${file}"\n`;
}
