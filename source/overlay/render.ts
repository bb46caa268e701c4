import path from 'node:path';
import {generatedBanner} from '../lists/relocate.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Fallback, RenderContext} from '../lists/types.ts';
import {statePaths} from '../state/paths.ts';
import {byPath, type FilledFile, partsOf, reconcileSwap} from '../state/reconcile.ts';
import type {Swap, SwappedSource} from '../state/stored-plan.ts';
import {groupBy, unique} from '../support/collections.ts';
import {readText, readTextIfPresent} from '../support/files.ts';
import {renderAnchor} from './anchor.ts';
import {gateName} from './names.ts';

export type RenderInput = {
	root: string;
	buildPath: string;
	/** A swapped source that is not among these is built whole. */
	sources: BuiltSource[];
	dropped: ReadonlySet<string>;
	/** Whether a shard that only lost instances may stay as it is. */
	mayKeep?: (shardFile: string) => boolean;
	/** Whether the hook swapped a source. By default it will. */
	isSwapped?: (source: SwappedSource) => boolean;
};

export type Rendered = {
	/** With their shard files brought up to date. */
	swaps: Swap[];
	/** By name inside the sources directory. */
	files: Map<string, string>;
	/** Shard files that were left as they are, although they still hold removed instances. */
	superseded: string[];
	/** Merged sources that must be built whole, and for which no shard file is free. */
	homeless: SwappedSource[];
};

// ISO C++ wants a declaration in every file.
const emptySource = 'typedef int shard_tui_empty; // NOLINT\n';

/** The text of every stand-in, shard and gate of these swaps, from today's lists. */
export function renderSwaps(swaps: Swap[], input: RenderInput): Rendered {
	const rendered: Rendered = {swaps: [], files: new Map(), superseded: [], homeless: []};
	const known = byPath(input.sources);
	for (const swap of swaps) renderSwap(swap, known, input, rendered);
	for (const [first] of groupBy(swaps, swap => swap.target).values()) {
		rendered.files.set(gateName(first), emptySource);
	}
	return rendered;
}

function renderSwap(
	swap: Swap,
	known: Map<string, BuiltSource>,
	{root, buildPath, dropped, mayKeep, isSwapped = () => true}: RenderInput,
	rendered: Rendered,
): void {
	const context = {directory: statePaths(buildPath).sources, dropped};
	const {shardFiles, unplaced} = reconcileSwap(root, swap, known, dropped);
	const standIns = new Map<BuiltSource, string>();
	const whole: SwappedSource[] = [];
	for (const swapped of swap.sources) {
		const source = known.get(path.resolve(root, swapped.path));
		if (source && !unplaced.has(source)) standIns.set(source, swapped.standIn);
		else whole.push(swapped);
	}
	const holdsOf = ({members}: FilledFile): string[] =>
		unique(members.flatMap(({source}) => standIns.get(source) ?? []));
	const files = shardFiles.map(filled => ({...filled.shardFile, holds: holdsOf(filled)}));
	rendered.swaps.push({...swap, shardFiles: files});

	for (const filled of shardFiles) {
		const {name, isSpare} = filled.shardFile;
		const exact = renderShardFile(filled, holdsOf(filled), context);
		const kept = !isSpare && mayKeep?.(name) ? supersetOf(exact, filled, context) : undefined;
		if (kept !== undefined) rendered.superseded.push(name);
		rendered.files.set(name, kept ?? exact);
	}

	for (const [source, name] of standIns) {
		if (source.format.standIn === 'none') continue;
		const holders = files.filter(({holds}) => holds.includes(name)).map(file => file.name);
		const anchor = needsAnchor(source) ? renderAnchor(name, holders) : '';
		rendered.files.set(name, source.renderStandIn(context) + anchor);
	}

	const free = files.filter(({holds}) => holds.length === 0);
	for (const swapped of whole) {
		if (!swapped.isMerged) {
			rendered.files.set(swapped.standIn, renderFallback(swapped.fallback));
			continue;
		}
		if (!isSwapped(swapped)) continue;
		// A shard file has another place in the link, so the check judges it there like any shard.
		const home = free.pop();
		home?.holds.push(swapped.standIn);
		if (home) rendered.files.set(home.name, renderFallback(swapped.fallback));
		else rendered.homeless.push(swapped);
	}
}

/** A dispatcher refers to its shards by itself, and a merged file is never parted. */
const needsAnchor = ({format}: BuiltSource): boolean => format.standIn === 'remainder';

function renderShardFile(filled: FilledFile, holds: string[], context: RenderContext): string {
	const source = filled.members[0]?.source;
	if (!source) return emptySource;
	const anchor = needsAnchor(source) ? renderAnchor(filled.shardFile.name, holds) : '';
	return source.renderShard(partsOf(filled.members), context) + anchor;
}

/** The file's text as it stands, where that builds all of `exact` and more. */
function supersetOf(
	exact: string,
	{shardFile, members}: FilledFile,
	{directory}: RenderContext,
): string | undefined {
	const current = readTextIfPresent(path.join(directory, shardFile.name));
	if (current === undefined || current === exact) return undefined;
	return members[0]?.source.format.covers?.(current, exact) ? current : undefined;
}

function renderFallback({file, replacements}: Fallback): string {
	if (replacements) {
		let text = readText(file);
		for (const [from, to] of replacements) text = text.replaceAll(from, () => to);
		return text;
	}
	return [
		generatedBanner,
		'#ifdef __clang__',
		'#pragma clang diagnostic ignored "-Wheader-hygiene"',
		'#endif',
		`#include "${file}" // NOLINT`,
		'',
	].join('\n');
}
