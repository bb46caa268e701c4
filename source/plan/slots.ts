/** The times at which ninja's job slots come free, as a min-heap. It knows no pools. */
export class Slots {
	readonly #free: Float64Array;
	latest = 0;

	constructor(count: number) {
		this.#free = new Float64Array(Math.max(1, count));
	}

	get earliest(): number {
		return this.#freeAt(0);
	}

	/** The root mean square of the slots' end times: lower when the work is spread evenly. */
	get spread(): number {
		let squares = 0;
		for (const end of this.#free) squares += end * end;
		return Math.sqrt(squares / this.#free.length);
	}

	/** Starts a job in the first free slot, and returns when that is. */
	run(seconds: number): number {
		const start = this.earliest;
		const end = start + seconds;
		let hole = 0;
		for (let child = 1; child < this.#free.length; child = 2 * hole + 1) {
			if (this.#freeAt(child + 1) < this.#freeAt(child)) child++;
			if (this.#freeAt(child) >= end) break;
			this.#free[hole] = this.#freeAt(child);
			hole = child;
		}
		this.#free[hole] = end;
		this.latest = Math.max(this.latest, end);
		return start;
	}

	/** A slot that does not exist never comes free. */
	#freeAt(index: number): number {
		return this.#free[index] ?? Infinity;
	}
}
