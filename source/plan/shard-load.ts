import type {Family, Group, Item, Load} from './types.ts';

const nothingPaid: ReadonlySet<Group> = new Set();

/**
 * The cost model of every packer: each item's own work, and the shared work that is not yet paid.
 */
export function costOfAdding(items: readonly Item[], paid = nothingPaid): Load {
	const added = new Set<Group>();
	let seconds = 0;
	let bytes = 0;
	for (const item of items) {
		seconds += item.seconds;
		bytes += item.bytes;
		for (const share of item.shares) {
			if (added.has(share) || paid.has(share)) continue;
			added.add(share);
			seconds += share.seconds;
			bytes += share.bytes;
		}
	}
	return {seconds, bytes};
}

/** What a compile of just these items takes. */
export function loadOf({setup}: Pick<Family, 'setup'>, items: readonly Item[]): Load {
	const {seconds, bytes} = costOfAdding(items);
	return {seconds: setup.seconds + seconds, bytes: setup.bytes + bytes};
}

/** A shard that is being filled. */
export class OpenShard {
	readonly items: Item[] = [];
	readonly paid = new Set<Group>();
	seconds: number;
	bytes: number;

	constructor(setup: Load) {
		this.seconds = setup.seconds;
		this.bytes = setup.bytes;
	}

	/** Adds all of the items, unless the shard would then exceed `room`. */
	add(items: readonly Item[], room?: Load): boolean {
		const cost = costOfAdding(items, this.paid);
		const seconds = this.seconds + cost.seconds;
		const bytes = this.bytes + cost.bytes;
		if (room && (seconds > room.seconds || bytes > room.bytes)) return false;

		this.seconds = seconds;
		this.bytes = bytes;
		for (const item of items) {
			this.items.push(item);
			for (const share of item.shares) this.paid.add(share);
		}
		return true;
	}
}
