import type {BuiltSource} from '../lists/sources.ts';
import {asGenerated} from '../state/manifest.ts';
import {byPath, reconcileSwap} from '../state/reconcile.ts';
import {groupBy} from '../support/collections.ts';
import {renderSwaps} from './render.ts';
import {requireStoredPlan, updateOverlay, withSwaps} from './steps/update.ts';

/**
 * Moves half of a shard into an empty file. Returns that file's name, or undefined if it cannot.
 */
export function halveIntoSpare(
	{buildPath, sources}: {buildPath: string; sources: BuiltSource[]},
	dropped: ReadonlySet<string>,
	name: string,
): string | undefined {
	const {root, swaps} = requireStoredPlan(buildPath);
	const swap = swaps.find(({shardFiles}) => shardFiles.some(file => file.name === name));
	if (!swap) return undefined;
	const filled = reconcileSwap(root, swap, byPath(sources), dropped).shardFiles;
	const full = filled.find(({shardFile}) => shardFile.name === name);
	const empty = filled.find(({members}) => members.length === 0);
	if (!full || !empty || full.members.length < 2) return undefined;

	const byGroup = groupBy(full.members, ({instance}) => instance.group);
	const ids = [...byGroup.values()].flat().map(({instance}) => instance.id);
	empty.shardFile.ids = ids.splice(Math.floor(ids.length / 2));
	full.shardFile.ids = ids;

	const halved = {...swap, shardFiles: filled.map(({shardFile}) => shardFile)};
	const own = swaps.filter(({target}) => target === swap.target);
	const changed = own.map(other => (other === swap ? halved : other));
	const rendered = renderSwaps(changed, {root, buildPath, sources, dropped});
	updateOverlay(buildPath, asGenerated(rendered.files), plan => withSwaps(plan, rendered.swaps));
	return empty.shardFile.name;
}
