import type {BuiltSource} from '../lists/sources.ts';
import {readStoredPlan} from '../state/stored-plan.ts';
import {groupBy} from '../support/collections.ts';
import {writeRendered} from './regenerate.ts';
import {renderSources} from './render.ts';

/** Moves half of a shard into an empty file. Returns that file's name, or undefined where it cannot. */
export function halveIntoSpare(
	{buildPath, sources}: {buildPath: string; sources: BuiltSource[]},
	dropped: ReadonlySet<string>,
	name: string,
): string | undefined {
	const stored = readStoredPlan(buildPath);
	if (!stored) return undefined;
	const input = {buildPath, sources, dropped};
	const {plan, shardFiles} = renderSources(stored, input);
	const swap = plan.swaps.find(candidate => candidate.shardFiles.some(file => file.name === name));
	const full = shardFiles.find(({shardFile}) => shardFile.name === name);
	const empty = shardFiles.find(
		({shardFile, members}) => members.length === 0 && swap?.shardFiles.includes(shardFile),
	);
	if (!full || !empty || full.members.length < 2) return undefined;

	const byGroup = groupBy(full.members, ({instance}) => instance.group);
	const ids = [...byGroup.values()].flat().map(({instance}) => instance.id);
	empty.shardFile.ids = ids.splice(Math.floor(ids.length / 2));
	full.shardFile.ids = ids;
	writeRendered(buildPath, renderSources(plan, input));
	return empty.shardFile.name;
}
