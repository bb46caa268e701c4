import fs from 'node:fs';
import {isDeepStrictEqual} from 'node:util';
import type {BuildDirectory} from '../project/locate.ts';
import {minBy} from '../support/collections.ts';
import {digest} from '../support/files.ts';
import {readStored, writeStored} from '../support/stored.ts';
import {statePaths} from '../write/stored-plan.ts';
import {type NinjaOptions, type NinjaRun, runNinja} from './ninja.ts';

type Invocation = Pick<NinjaOptions, 'targets' | 'jobs'>;
type Remembered = Invocation & {key: string};
type Early = {invocation: Invocation; run: Promise<NinjaRun>; controller: AbortController; lines: string[]};

/** Ninja's load must outlast ours by this factor, so that it has begun no job if it has to be stopped. */
const margin = 2;

/**
 * Ninja takes seconds to load a large build file. When a command is repeated, ninja starts as it did the last time while
 * the project loads beside it, and is stopped if that turns out to be wrong.
 */
export class HeadStart {
	readonly #build: BuildDirectory;
	readonly #request: unknown;
	#early: Early | undefined;
	#onLine: NinjaOptions['onLine'];
	#loadSeconds: number | undefined;

	/** `request` is what the user asked for. The caller holds the lock, and calls `cancel` last. */
	constructor(build: BuildDirectory, request: unknown, signal: AbortSignal) {
		this.#build = build;
		this.#request = request;
		const invocation = this.#recall();
		if (!invocation) return;
		const controller = new AbortController();
		const lines: string[] = [];
		const run = runNinja(build, {
			...invocation,
			signal: AbortSignal.any([signal, controller.signal]),
			onLine: line => (this.#onLine ? this.#onLine(line) : lines.push(line)),
		});
		// A failure reaches whoever takes the run.
		run.catch(() => {});
		this.#early = {invocation, run, controller, lines};
	}

	async cancel(): Promise<void> {
		const early = this.#take();
		early?.controller.abort();
		await Promise.allSettled([early?.run ?? Promise.resolve()]);
	}

	/** Stands in for `runNinja`. */
	async run(options: NinjaOptions): Promise<NinjaRun> {
		const invocation = {targets: options.targets, jobs: options.jobs};
		if (!isDeepStrictEqual(this.#early?.invocation, invocation)) await this.cancel();
		const early = this.#take();
		this.#onLine = options.onLine;
		for (const line of early?.lines ?? []) options.onLine?.(line);
		const run = await (early?.run ?? runNinja(this.#build, options));
		if (run.status === 'done') this.#remember(invocation, run);
		return run;
	}

	#take(): Early | undefined {
		const early = this.#early;
		this.#early = undefined;
		this.#loadSeconds ??= process.uptime();
		return early;
	}

	#keyOf({targets, jobs}: Invocation): string {
		return digest(JSON.stringify([this.#request, targets, jobs]));
	}

	#recall(): Invocation | undefined {
		try {
			const last = readStored<Remembered>(statePaths(this.#build.path).lastRun, '');
			return last && last.key === this.#keyOf(last) ? {targets: last.targets, jobs: last.jobs} : undefined;
		} catch {
			// A damaged file only costs the head start.
			return undefined;
		}
	}

	#remember(invocation: Invocation, {finished, wallSeconds}: NinjaRun): void {
		const {lastRun} = statePaths(this.#build.path);
		const ninjaSeconds = minBy(finished, ({start}) => start)?.start ?? wallSeconds;
		if (ninjaSeconds > margin * this.#loadSeconds!) writeStored(lastRun, {key: this.#keyOf(invocation), ...invocation});
		else fs.rmSync(lastRun, {force: true});
	}
}
