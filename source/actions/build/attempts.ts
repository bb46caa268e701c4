import type {LeanPass} from '../../build/lean/pass.ts';
import {LeanRunner, type RunOnce} from '../../build/lean/run.ts';
import {type NinjaOptions, type NinjaRun, runNinja} from '../../build/ninja.ts';
import {ranOutOfMemory} from '../../build/out-of-memory.ts';
import type {Tracing} from '../../build/tracing.ts';
import {halveIntoSpare} from '../../overlay/halve.ts';
import type {Written} from '../../overlay/write.ts';
import {appendingClangOptions} from '../../project/clang-options.ts';
import {ninjaTargets, type PendingWork} from './compiles.ts';
import {type BuildProgress, ProgressTracker} from './progress.ts';

export type BuildOptions = Pick<
	NinjaOptions,
	'targets' | 'keepsGoing' | 'env' | 'signal' | 'onLine'
> & {
	trace?: boolean;
	onStep?: (step: string) => void;
	onProgress?: (progress: BuildProgress) => void;
};

export type Attempts = {
	runs: NinjaRun[];
	last: NinjaRun;
	/** The shard files that no longer hold what the plan says. */
	halved: Set<string>;
};

type Setup = {
	written: Written;
	work: PendingWork;
	lean: LeanPass | undefined;
	tracing: Tracing | undefined;
};

const replacingCacheEntries = {CCACHE_RECACHE: '1'};

/** After a compile is killed for memory, tries fewer jobs, and then that shard halved. */
export async function attemptBuild(setup: Setup, options: BuildOptions): Promise<Attempts> {
	const {written, work} = setup;
	const {planning, build, commands} = written;
	const {onStep} = options;
	const runs: NinjaRun[] = [];
	const halved = new Set<string>();
	const runner = new LeanRunner(setup.lean, {buildPath: build.path, commands, onStep});
	const runWith = ninjaRunner(setup, options, run => runs.push(run));

	for (let jobs = work.slots; ;) {
		const last = await runner.run(runWith(jobs));
		const [failure] = last.failures;
		if (!failure || !last.failures.every(ranOutOfMemory)) return {runs, last, halved};
		if (jobs > 1) {
			jobs = Math.floor(jobs / 2);
			onStep?.(`A compile ran out of memory; carrying on with ${jobs} at a time`);
			continue;
		}
		const name = work.all.find(({command}) => command.output === failure.output)?.name;
		const spare = name && halveIntoSpare(planning.project, planning.dropped.ids, name);
		if (!name || !spare) return {runs, last, halved};
		halved.add(name).add(spare);
		onStep?.(`${name} ran out of memory alone; carrying on with it split in two`);
	}
}

function ninjaRunner(
	{written, work, tracing}: Setup,
	options: BuildOptions,
	onRun: (run: NinjaRun) => void,
): (jobs: number) => RunOnce {
	const targets = ninjaTargets(written, work.all, options.targets);
	const tracker = new ProgressTracker(work, written.planning.costs.startupSeconds);
	const inherited = {...process.env, ...options.env};
	return jobs =>
		async ({lean, recaches}) => {
			const clangOptions = [...(tracing?.clangOptions ?? []), ...(lean?.clangOptions ?? [])];
			const run = await runNinja(written.build, {
				...options,
				targets,
				jobs,
				env: {
					...options.env,
					...tracing?.env,
					...appendingClangOptions(clangOptions, inherited),
					...(recaches ? replacingCacheEntries : {}),
				},
				onProgress(progress) {
					lean?.watch(progress.running);
					options.onProgress?.(tracker.update(progress, jobs));
				},
			});
			tracker.endRun(run.wallSeconds, run.sampler.memory);
			onRun(run);
			return run;
		};
}
