import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import type {ShardPart} from '../lists/types.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, minBy, type NonEmpty, uniqueBy} from '../support/collections.ts';
import type {ShardFile, Swap} from './stored-plan.ts';

export type Placed = {instance: Instance; source: BuiltSource; position: number};

export type FilledFile = {shardFile: ShardFile; members: Placed[]};

export type Reconciled = {
	shardFiles: FilledFile[];
	/** Sources for which no shard file is left. They are built whole. */
	unplaced: Set<BuiltSource>;
};

/** `members` are the swap's sources that can still be read. */
export function reconcileSwap(
	root: string,
	swap: Swap,
	sources: Map<string, BuiltSource>,
	dropped: ReadonlySet<string>,
): Reconciled & {members: BuiltSource[]} {
	const members = swap.sources.flatMap(swapped => {
		const source = sources.get(path.resolve(root, swapped.path));
		// Only a new plan can give a source a stand-in, or take it away.
		const isMerged = source?.format.standIn === 'none';
		return source && isMerged === Boolean(swapped.isMerged) ? [source] : [];
	});
	return {...reconcile(swap.shardFiles, members, dropped), members};
}

/** Fits today's instances into shard files. Each keeps its file; new ones disturb no other. */
export function reconcile(
	shardFiles: ShardFile[],
	sources: BuiltSource[],
	dropped: ReadonlySet<string>,
): Reconciled {
	const unplaced = new Set<BuiltSource>();
	for (;;) {
		const placeable = sources.filter(source => !unplaced.has(source));
		const wanted = wantedInstances(placeable, dropped);
		const newcomers = new Map(wanted);
		const filled = shardFiles.map(shardFile => keepMembers(shardFile, wanted, newcomers));
		const leftOut = placeNewcomers([...newcomers.values()], filled);
		if (leftOut.length > 0) {
			for (const source of leftOut) unplaced.add(source);
			continue;
		}
		for (const {members} of filled) members.sort((a, b) => a.position - b.position);
		return {shardFiles: filled, unplaced};
	}
}

export const partsOf = (members: Array<Pick<Placed, 'instance' | 'source'>>): ShardPart[] =>
	Array.from(
		groupBy(members, ({source}) => source),
		([source, placed]) => ({source, instances: placed.map(({instance}) => instance)}),
	);

export const byPath = (sources: BuiltSource[]): Map<string, BuiltSource> =>
	new Map(sources.map(source => [source.path, source]));

function wantedInstances(
	sources: BuiltSource[],
	dropped: ReadonlySet<string>,
): Map<string, Placed> {
	const wanted = new Map<string, Placed>();
	for (const source of sources) {
		for (const instance of source.instances) {
			if (dropped.has(instance.id) || wanted.has(instance.id)) continue;
			wanted.set(instance.id, {instance, source, position: wanted.size});
		}
	}
	return wanted;
}

const accepts = (members: Placed[], source: BuiltSource): boolean =>
	members[0] === undefined || members[0].source.prologue === source.prologue;

/** Takes the instances that a file already lists out of `newcomers`. */
function keepMembers(
	{name, ids, isSpare}: ShardFile,
	wanted: Map<string, Placed>,
	newcomers: Map<string, Placed>,
): FilledFile {
	const members: Placed[] = [];
	const remembered: string[] = [];
	for (const id of ids) {
		const placed = newcomers.get(id);
		if (placed && accepts(members, placed.source)) {
			members.push(placed);
			remembered.push(id);
			newcomers.delete(id);
		} else if (!wanted.has(id) && !isSpare) {
			// A spare forgets removed instances, which keeps a long run of edits from growing it.
			remembered.push(id);
		}
	}
	return {shardFile: {name, ids: remembered, isSpare}, members};
}

/** Returns the sources that found no file. */
function placeNewcomers(newcomers: Placed[], filled: FilledFile[]): BuiltSource[] {
	const small = filled.filter(({shardFile, members}) => shardFile.isSpare || members.length === 0);
	const groups = [
		...groupBy(newcomers, ({source, instance}) => `${source.prologue} ${instance.group}`).values(),
	];
	// Each prologue gets its first file before any takes a second.
	const firsts = uniqueBy(groups, ([{source}]) => source.prologue);
	const leftOut: BuiltSource[] = [];
	for (const group of new Set([...firsts, ...groups])) {
		const home = lightestFor(group, small) ?? lightestFor(group, filled);
		if (!home) {
			leftOut.push(group[0].source);
			continue;
		}
		home.members.push(...group);
		home.shardFile.ids.push(...group.map(({instance}) => instance.id));
	}
	return leftOut;
}

function lightestFor([{source}]: NonEmpty<Placed>, files: FilledFile[]): FilledFile | undefined {
	const open = files.filter(({members}) => accepts(members, source));
	// Among equals a spare wins, which leaves an emptied shard for its instances to come back to.
	return minBy(open, ({members, shardFile}) => members.length + (shardFile.isSpare ? 0 : 0.5));
}
