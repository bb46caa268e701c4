import type {Item} from './types.ts';

/** The same numbers on every machine, so that a plan is too. */
export class Dice {
	#state = 0x9e_37_79_b9;

	/** From 0 up to 1. */
	roll(): number {
		this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
		return this.#state / 2 ** 32;
	}

	pick<Value>(values: readonly Value[]): Value | undefined {
		return values[Math.floor(this.roll() * values.length)];
	}
}

/**
 * Two shards after `from` has given some items to `to`, and perhaps taken some back. None is empty.
 */
export function trade(from: Item[], to: Item[], dice: Dice): Item[][] {
	const given = new Set(someOf(from, dice));
	const taken = new Set(dice.roll() < 0.5 ? someOf(to, dice) : []);
	const shards = [
		[...from.filter(item => !given.has(item)), ...taken],
		[...to.filter(item => !taken.has(item)), ...given],
	];
	return shards.filter(items => items.length > 0);
}

/** One instance, or all that share its row, its shape or its template. */
function someOf(items: Item[], dice: Dice): Item[] {
	const item = dice.pick(items);
	if (!item) return [];
	const [template, shape, row] = item.shares;
	const draw = dice.roll();
	if (draw < 0.3) return [item];
	if (draw < 0.75 || (draw < 0.92 && shape.seconds === 0)) {
		return items.filter(other => other.group === row);
	}
	const shared = draw < 0.92 ? shape : template;
	return items.filter(other => other.shares.includes(shared));
}
