/** The times at which ninja's job slots come free, as a min-heap. */
export class Slots {
	readonly #free: Float64Array;
	latest = 0;

	constructor(count: number) {
		this.#free = new Float64Array(Math.max(1, count));
	}

	get earliest(): number {
		return this.#free[0]!;
	}

	/** The root mean square of the slots' end times: lower when the work is spread evenly. */
	get spread(): number {
		return Math.sqrt(this.#free.reduce((total, end) => total + end * end, 0) / this.#free.length);
	}

	/** Starts a job in the first free slot, and returns when that is. */
	run(seconds: number): number {
		const free = this.#free;
		const start = free[0]!;
		const end = start + seconds;
		let hole = 0;
		for (let child = 1; child < free.length; child = 2 * hole + 1) {
			if (child + 1 < free.length && free[child + 1]! < free[child]!) child++;
			if (free[child]! >= end) break;
			free[hole] = free[child]!;
			hole = child;
		}
		free[hole] = end;
		if (end > this.latest) this.latest = end;
		return start;
	}
}
