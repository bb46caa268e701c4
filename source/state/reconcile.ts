import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import type {ShardPart} from '../lists/types.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, minBy} from '../support/collections.ts';
import type {ShardFile, Swap} from './stored-plan.ts';

export type Placed = {instance: Instance; source: BuiltSource; position: number};

export type FilledFile = {shardFile: ShardFile; members: Placed[]};

export type Reconciled = {
	shardFiles: FilledFile[];
	/** Instances that had no shardFile before. */
	added: Placed[];
	/** Sources for which no shardFile is left. Their stand-ins build the original. */
	unplaced: Set<BuiltSource>;
};

/** Fits today's instances into a swap's shardFiles. Rows keep their shardFile, and new ones go where they disturb no other. */
export function reconcile(
	shardFiles: ShardFile[],
	sources: BuiltSource[],
	dropped: ReadonlySet<string>,
	unplaced = new Set<BuiltSource>(),
): Reconciled {
	const wanted = new Map<string, Placed>();
	for (const source of sources.filter(candidate => !unplaced.has(candidate))) {
		for (const instance of source.instances) {
			if (!dropped.has(instance.id) && !wanted.has(instance.id))
				wanted.set(instance.id, {instance, source, position: wanted.size});
		}
	}
	const homeless = new Map(wanted);
	const filled = shardFiles.map(({name, ids, isSpare}): FilledFile => {
		const members: Placed[] = [];
		const remembered = ids.filter(id => {
			const placed = homeless.get(id);
			// A spare forgets removed rows, which keeps a long run of edits from growing it.
			if (!placed) return !isSpare && !wanted.has(id);
			if (members[0] && members[0].source.prologue !== placed.source.prologue) return false;
			members.push(placed);
			return homeless.delete(id);
		});
		return {shardFile: {name, ids: remembered, isSpare}, members};
	});

	const added = [...homeless.values()];
	const wasEmpty = new Set(filled.filter(({members}) => members.length === 0));
	const rows = [
		...groupBy(added, ({source, instance}) => `${source.prologue} ${instance.group}`).values(),
	];
	// Each prologue gets its first shardFile before any takes a second.
	const firsts = new Set(
		Array.from(groupBy(rows, row => row[0]!.source.prologue).values(), ([first]) => first!),
	);
	for (const row of new Set([...firsts, ...rows])) {
		const {source} = row[0]!;
		const compatible = filled.filter(
			({members}) => members.length === 0 || members[0]!.source.prologue === source.prologue,
		);
		const small = compatible.filter(
			candidate => candidate.shardFile.isSpare || wasEmpty.has(candidate),
		);
		const home = minBy(
			small.length > 0 ? small : compatible,
			({members, shardFile}) => members.length + (shardFile.isSpare ? 0 : 0.5),
		);
		if (!home) return reconcile(shardFiles, sources, dropped, unplaced.add(source));
		home.members.push(...row);
		home.shardFile.ids.push(...row.map(({instance}) => instance.id));
	}
	for (const {members} of filled) members.sort((a, b) => a.position - b.position);
	return {shardFiles: filled, added, unplaced};
}

export const partsOf = (members: Array<Pick<Placed, 'instance' | 'source'>>): ShardPart[] =>
	Array.from(
		groupBy(members, ({source}) => source),
		([source, placed]) => ({source, instances: placed.map(({instance}) => instance)}),
	);

/** Each swapped source that is still readable, and still compiled as its swap is. */
export function reconcileSwap(
	root: string,
	swap: Swap,
	sources: Map<string, BuiltSource>,
	dropped: ReadonlySet<string>,
): Reconciled & {members: BuiltSource[]} {
	const members = swap.sources.flatMap(
		({path: file}) => sources.get(path.resolve(root, file)) ?? [],
	);
	return {...reconcile(swap.shardFiles, members, dropped), members};
}

export const byPath = (sources: BuiltSource[]): Map<string, BuiltSource> =>
	new Map(sources.map(source => [source.path, source]));
