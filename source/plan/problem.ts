import type {Part} from './parts.ts';
import type {Family, Item, Layout, Workload} from './types.ts';
import type {Width} from './widths.ts';

/** What is already decided for a family, and the instances left to the packer. */
export type Assignment = {
	/** Shards whose count the user fixed, one entry a list. Instances move only inside an entry. */
	counted: Item[][][];
	/** Shards that must stay as they are. */
	frozen: Item[][];
	free: Part[];
	/** The seconds of one shard with all that is free. */
	mergedSeconds: number;
	mayStayWhole: boolean;
};

export type Problem = Width & {
	workload: Workload;
	/** A family that is absent stays whole. */
	assignments: Map<Family, Assignment>;
};

export const fixedShards = ({frozen, counted}: Assignment): Item[][] => [
	...frozen,
	...counted.flat(),
];

/** The shards that the packer made, with those that were fixed beforehand. */
export function withFixedShards({assignments}: Problem, packed: Layout): Layout {
	const layout: Layout = new Map();
	for (const [family, shards] of packed) {
		const assignment = assignments.get(family);
		if (assignment) layout.set(family, [...fixedShards(assignment), ...shards]);
	}
	return layout;
}

/** How much dearer a list that was never timed may turn out, relative to the rest of the build. */
const surpriseFactor = 3;

/** The most seconds that a shard of this family should take, however much time there is. */
export function longestShard(family: Family, assignment: Assignment, width: Width): number {
	const {mergedSeconds, free} = assignment;
	const setup = family.setup.seconds + (free[0]?.template.seconds ?? 0);
	// Past this a shard saves little more set-up, and makes a failure or an edit slow.
	const useful = Math.max(900, 30 * setup);
	if (family.setup.basis !== 'guessed') return useful;

	const ownShare = mergedSeconds / width.slots;
	const restShare = Math.max(0, width.workSeconds / width.slots - ownShare);
	const count = Math.ceil(mergedSeconds / (ownShare + restShare / surpriseFactor) - 1e-9);
	const hedged = setup + (1.15 * (mergedSeconds - setup)) / count;
	return Math.min(useful, Math.max(4 * setup, hedged));
}
