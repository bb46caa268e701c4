import path from 'node:path';
import type {NinjaProgress} from '../../build/ninja.ts';
import type {Sampled} from '../../model/measurement.ts';
import {Slots} from '../../plan/slots.ts';
import type {Compile, Job} from '../../plan/types.ts';
import {descending, range} from '../../support/collections.ts';
import type {PendingWork} from './compiles.ts';

/** `start` is in seconds since the build began. Slots count from 0. */
type Placed = {name: string; kind: Job['kind'] | undefined; slot: number; start: number};

export type BuildProgress = {
	/** Ninja's own count of its steps. */
	finished: number;
	total: number;
	elapsed: number;
	secondsLeft: number;
	slots: number;
	/** The memory of all jobs: now, and at its highest in each second so far. */
	bytes: number;
	memory: number[];
	done: Array<Placed & {seconds: number}>;
	running: Array<Placed & {elapsed: number; predicted: number | undefined; bytes: number}>;
	/** In starting order. */
	waiting: Array<{name: string; kind: Job['kind']; seconds: number}>;
};

type Running = Placed & {compile: Compile | undefined; sampled: Sampled};

/** The forecast counts as this many seconds of evidence against what finished compiles show. */
const trustInForecast = 5;

/** Turns ninja's samples into the schedule so far, and corrects the forecast by it. */
export class ProgressTracker {
	readonly #compiles: Map<string, Compile>;
	readonly #waiting: Map<string, Compile>;
	readonly #startupSeconds: number;
	readonly #running = new Map<string, Running>();
	readonly #done: BuildProgress['done'] = [];
	readonly #evidence = {measured: trustInForecast, predicted: trustInForecast};
	/** What earlier runs of ninja in this build took. */
	#earlier: {seconds: number; memory: number[]};

	constructor({all, compiles}: Pick<PendingWork, 'all' | 'compiles'>, startupSeconds: number) {
		this.#compiles = new Map(all.map(compile => [compile.command.output, compile]));
		this.#waiting = new Map(compiles.map(compile => [compile.command.output, compile]));
		this.#startupSeconds = startupSeconds;
		this.#earlier = {seconds: 0, memory: []};
	}

	update(progress: NinjaProgress, slots: number): BuildProgress {
		const {finished, total, bytes} = progress;
		const elapsed = this.#earlier.seconds + progress.elapsed;
		this.#retireAllBut(progress.running, elapsed);
		for (const sampled of progress.running) this.#start(sampled, elapsed);
		const pace = this.#paceAt(elapsed);
		const running = Array.from(this.#running.values(), ({compile, sampled, ...placed}) => ({
			...placed,
			elapsed: elapsed - placed.start,
			predicted: compile && compile.job.seconds * pace,
			bytes: sampled.peakBytes,
		}));
		// A compile that ends between two samples is never seen, but ninja counts it.
		const stepsLeft = total > 0 ? Math.max(0, total - finished - running.length) : undefined;
		const waiting = [...this.#waiting.values()]
			.slice(Math.max(0, this.#waiting.size - (stepsLeft ?? Infinity)))
			.map(({name, job}) => ({name, kind: job.kind, seconds: job.seconds * pace}));
		const rest = running.map(job => Math.max(1, (job.predicted ?? 0) - job.elapsed));
		const durations = [...descending(rest, seconds => seconds), ...waiting.map(job => job.seconds)];
		const startup = Math.max(0, this.#startupSeconds - progress.elapsed);
		return {
			finished,
			total,
			elapsed,
			secondsLeft: startup + wallSecondsOf(durations, slots),
			slots,
			bytes,
			memory: [...this.#earlier.memory, ...progress.memory],
			done: [...this.#done],
			running,
			waiting,
		};
	}

	/** Before ninja runs again in the same build. */
	endRun(wallSeconds: number, memory: number[]): void {
		const seconds = this.#earlier.seconds + wallSeconds;
		this.#retireAllBut([], seconds);
		this.#earlier = {seconds, memory: [...this.#earlier.memory, ...memory]};
	}

	#retireAllBut(stillRunning: Sampled[], now: number): void {
		const outputs = new Set(stillRunning.map(({output}) => output));
		for (const [output, {compile, sampled, ...placed}] of this.#running) {
			if (outputs.has(output)) continue;
			const seconds = now - placed.start;
			this.#running.delete(output);
			this.#done.push({...placed, seconds});
			// A cache hit says nothing of the compiles to come.
			if (!compile || !sampled.didCompile) continue;
			this.#evidence.measured += seconds;
			this.#evidence.predicted += compile.job.seconds;
		}
	}

	#start(sampled: Sampled, now: number): void {
		const {output} = sampled;
		this.#waiting.delete(output);
		this.#running.getOrInsertComputed(output, () => {
			const compile = this.#compiles.get(output);
			const taken = new Set(Array.from(this.#running.values(), ({slot}) => slot));
			const slot = range(taken.size).find(candidate => !taken.has(candidate)) ?? taken.size;
			const name = compile?.name ?? path.basename(output);
			return {name, kind: compile?.job.kind, slot, start: now, compile, sampled};
		});
	}

	/** Measured time over forecast time. A compile that has overrun counts before it ends. */
	#paceAt(now: number): number {
		let {measured, predicted} = this.#evidence;
		for (const {compile, start} of this.#running.values()) {
			if (!compile || (now - start) / compile.job.seconds <= measured / predicted) continue;
			measured += now - start;
			predicted += compile.job.seconds;
		}
		return measured / predicted;
	}
}

/** When the last of these ends, if each starts in the first slot that is free. */
function wallSecondsOf(durations: number[], slotCount: number): number {
	const slots = new Slots(slotCount);
	for (const seconds of durations) slots.run(seconds);
	return slots.latest;
}
