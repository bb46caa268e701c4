import fs from 'node:fs';
import path from 'node:path';
import type {CompileCommand} from '../../model/compile.ts';
import type {NinjaRun} from '../ninja.ts';
import {ranOutOfMemory} from '../out-of-memory.ts';
import {type LeanPass, sawOutdatedCopy} from './pass.ts';
import {addLeanRefusals} from './refusals.ts';

/** How to run ninja once. `recaches` replaces what a compiler cache holds for what it compiles. */
export type RunOnce = (how: {lean: LeanPass | undefined; recaches: boolean}) => Promise<NinjaRun>;

type Context = {buildPath: string; commands: CompileCommand[]; onStep?: (step: string) => void};

/** Runs ninja with a lean host pass, and again where its result may not be that of a plain run. */
export class LeanRunner {
	readonly #context: Context;
	#lean: LeanPass | undefined;

	constructor(lean: LeanPass | undefined, context: Context) {
		this.#lean = lean;
		this.#context = context;
	}

	/** Gives the last run, which the lean pass has no part in if it failed. */
	async run(runOnce: RunOnce): Promise<NinjaRun> {
		const {onStep} = this.#context;
		let recaches = false;
		let mayBeOutdated = true;
		for (;;) {
			const lean = this.#lean;
			const run = await runOnce({lean, recaches});
			if (!lean) return run;
			const discarded = this.#settle(lean, run);
			recaches ||= discarded > 0;
			const suspects = run.failures.filter(
				failure => !ranOutOfMemory(failure) && lean.mayHaveCaused(failure),
			);
			// An error of the user's own would only come again.
			if (run.status === 'interrupted' || suspects.length < run.failures.length) return run;
			if (suspects.length === 0 && discarded === 0) return run;

			const isOutdated: boolean = suspects.every(sawOutdatedCopy);
			if (suspects.length === 0 || (isOutdated && mayBeOutdated)) {
				mayBeOutdated &&= suspects.length === 0;
				onStep?.('A header changed during the build; compiling again what may have missed that');
				continue;
			}
			onStep?.('A compile failed with a lean host pass; carrying on with full ones');
			this.#lean = undefined;
			const plain = await runOnce({lean: undefined, recaches});
			if (!isOutdated)
				this.#rememberCured(
					suspects.map(({output}) => output),
					plain,
				);
			return plain;
		}
	}

	/** Marks the lean compiles, and deletes the objects in doubt. Returns how many those are. */
	#settle(lean: LeanPass, run: NinjaRun): number {
		for (const sampled of run.sampler.jobs.values()) {
			if (sampled.didCompile && lean.isLean(sampled.output)) sampled.isLean = true;
		}
		const doubtful = lean.takeDoubtful(run.finished.map(({output}) => output));
		for (const output of doubtful)
			fs.rmSync(path.join(this.#context.buildPath, output), {force: true});
		return doubtful.length;
	}

	#rememberCured(failed: string[], {finished}: NinjaRun): void {
		const {buildPath, commands} = this.#context;
		const cured = new Set(
			finished.map(({output}) => output).filter(output => failed.includes(output)),
		);
		const files = commands.filter(({output}) => cured.has(output)).map(({file}) => file);
		if (files.length > 0) addLeanRefusals(buildPath, files);
	}
}
