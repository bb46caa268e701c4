import type {Instance, ShardPart} from '../lists/types.ts';
import type {BuiltSource} from '../project/sources.ts';
import {groupBy, minBy} from '../support/collections.ts';
import type {Slot} from './stored-plan.ts';

export type Placed = {instance: Instance; source: BuiltSource; position: number};

export type FilledSlot = {slot: Slot; members: Placed[]};

export type Reconciled = {
	slots: FilledSlot[];
	/** Instances that had no slot before. */
	added: Placed[];
	/** Sources for which no slot is left. Their stand-ins build the original. */
	unplaced: Set<BuiltSource>;
};

/** Fits today's instances into a pool's slots. Rows keep their slot, and new ones go where they disturb no other. */
export function reconcile(
	slots: Slot[],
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
	const filled = slots.map(({name, ids, isSpare}): FilledSlot => {
		const members: Placed[] = [];
		const remembered = ids.filter(id => {
			const placed = homeless.get(id);
			// A spare forgets removed rows, which keeps a long run of edits from growing it.
			if (!placed) return !isSpare && !wanted.has(id);
			if (members[0] && members[0].source.prologue !== placed.source.prologue) return false;
			members.push(placed);
			return homeless.delete(id);
		});
		return {slot: {name, ids: remembered, isSpare}, members};
	});

	const added = [...homeless.values()];
	const wasEmpty = new Set(filled.filter(({members}) => members.length === 0));
	const rows = [...groupBy(added, ({source, instance}) => `${source.prologue} ${instance.group}`).values()];
	// Each prologue gets its first slot before any takes a second.
	const firsts = new Set(Array.from(groupBy(rows, row => row[0]!.source.prologue).values(), ([first]) => first!));
	for (const row of new Set([...firsts, ...rows])) {
		const {source} = row[0]!;
		const compatible = filled.filter(
			({members}) => members.length === 0 || members[0]!.source.prologue === source.prologue,
		);
		const small = compatible.filter(candidate => candidate.slot.isSpare || wasEmpty.has(candidate));
		const home = minBy(
			small.length > 0 ? small : compatible,
			({members, slot}) => members.length + (slot.isSpare ? 0 : 0.5),
		);
		if (!home) return reconcile(slots, sources, dropped, unplaced.add(source));
		home.members.push(...row);
		home.slot.ids.push(...row.map(({instance}) => instance.id));
	}
	for (const {members} of filled) members.sort((a, b) => a.position - b.position);
	return {slots: filled, added, unplaced};
}

export const partsOf = (members: Array<Pick<Placed, 'instance' | 'source'>>): ShardPart[] =>
	Array.from(
		groupBy(members, ({source}) => source),
		([source, placed]) => ({source, instances: placed.map(({instance}) => instance)}),
	);
