import path from 'node:path';
import {type Diagnosis, diagnose, ranOutOfMemory} from '../../build/diagnose.ts';
import {type NinjaProgress, type NinjaRun, runNinja} from '../../build/ninja.ts';
import {discardOvertaken} from '../../build/staleness.ts';
import {startTracing} from '../../build/tracing.ts';
import {CostModel} from '../../cost/model.ts';
import {describeInstance, placeOf} from '../../lists/describe.ts';
import {halveIntoSpare} from '../../overlay/halve.ts';
import type {Written} from '../../overlay/write.ts';
import type {Compile} from '../../plan/types.ts';
import {toolchainReader} from '../../project/toolchain.ts';
import {type BuildRecord, type JobRecord, saveBuild} from '../../state/history.ts';
import {descending, minBy} from '../../support/collections.ts';
import {statOf} from '../../support/files.ts';
import {saveCosts} from '../../workspace/costs.ts';
import {learn} from '../../workspace/learn.ts';
import {turnedOff} from '../../workspace/notices.ts';
import type {Planning} from '../../workspace/planning.ts';
import {type Verdict, verifySwaps} from '../verify/instances.ts';
import {compilesOf, ninjaTargets, secondsLeft, staleCompiles} from './compiles.ts';

export type BuildProgress = Pick<NinjaProgress, 'finished' | 'total' | 'elapsed' | 'bytes'> & {
	secondsLeft: number;
	running: Array<{name: string; elapsed: number; predicted: number | undefined; bytes: number}>;
};

export type BuildOptions = {
	targets: string[];
	trace?: boolean;
	env?: Record<string, string>;
	signal?: AbortSignal;
	onStep?: (step: string) => void;
	onProgress?: (progress: BuildProgress) => void;
	onLine?: (line: string) => void;
};

export type BuildResult = {
	record: BuildRecord;
	failures: Diagnosis[];
	verdict: Verdict | undefined;
};

export const succeeded = ({record, verdict}: BuildResult): boolean =>
	record.status === 'done' && !verdict?.problems.length;

const instancesKept = 20;

/** A profiled ninja build of what was written. The caller holds the build directory's lock. */
export async function runBuild(written: Written, options: BuildOptions): Promise<BuildResult> {
	const {planning, plan, build} = written;
	const compiles = compilesOf(written);
	const byOutput = new Map(compiles.map(compile => [compile.command.output, compile]));
	const pending = staleCompiles(written, compiles, options.targets);
	const slots = Math.min(planning.limits.jobs, plan.safeJobs);
	const tracing = options.trace ? startTracing(build, compiles) : undefined;
	const targets = ninjaTargets(written, compiles, options.targets);

	const runWith = (jobs: number): Promise<NinjaRun> =>
		runNinja(build, {
			...options,
			targets,
			jobs,
			env: {...options.env, ...tracing?.env},
			onProgress:
				options.onProgress &&
				(progress =>
					options.onProgress!({
						...progress,
						secondsLeft:
							secondsLeft(pending, jobs, progress) +
							Math.max(0, planning.costs.startupSeconds - progress.elapsed),
						running: progress.running.map(({output, firstSeen, peakBytes}) => {
							const compile = byOutput.get(output);
							return {
								name: compile?.name ?? path.basename(output),
								elapsed: progress.elapsed - firstSeen,
								predicted: compile?.job.seconds,
								bytes: peakBytes,
							};
						}),
					})),
		});
	options.onStep?.('Building');
	const {runs, split} = await runWithinMemory(written, byOutput, slots, runWith, options);
	const last = runs.at(-1)!;
	const {startedAt} = runs[0]!;

	const finished = runs.flatMap(run =>
		run.finished.flatMap(({output}) => {
			const [compile, sampled] = [byOutput.get(output), run.sampler.jobs.get(output)];
			return compile && sampled && !split.has(compile.name) ? [{compile, sampled}] : [];
		}),
	);
	if (tracing) options.onStep?.('Reading time traces');
	const traces = await tracing?.collect(finished.map(({compile}) => compile));
	const firstStart = minBy(runs[0]!.sampler.jobs.values(), job => job.firstSeen)?.firstSeen;
	const costs = learn(
		planning,
		finished.map(entry => ({...entry, traces: traces?.byOutput.get(entry.compile.command.output)})),
	);
	if (finished.some(({sampled}) => sampled.didCompile)) {
		const reconfigured = runs[0]!.finished.some(({output}) => output === 'build.ninja');
		saveCosts(planning.project, {
			...costs,
			startupSeconds: reconfigured ? costs.startupSeconds : Number((firstStart ?? 0).toFixed(1)),
		});
	}

	const failures = last.failures.map(failure => diagnose(failure, compiles, build.path));
	const unsaved = {
		...mergeRuns(runs, byOutput, build.path),
		startedAt,
		status: last.status,
		slots,
		predictedSeconds: planning.costs.startupSeconds + secondsLeft(pending, slots),
		dropped: turnedOff(planning),
		failures,
		instances: dearestInstances(
			planning,
			new CostModel(costs.table),
			finished.map(({compile}) => compile),
		),
		trace: traces?.totals,
	};
	// A build that compiled nothing would only hide the last real one from `report`.
	const didWork =
		failures.length > 0 || unsaved.jobs.some(({output}) => !output.endsWith('regenerate.stamp'));
	const record = didWork ? saveBuild(build.path, unsaved) : {...unsaved, id: 0, jobs: []};

	const started = (job: JobRecord) => ({
		command: byOutput.get(job.output)!.command,
		startedAt: Date.parse(startedAt) + job.start * 1000,
	});
	discardOvertaken(
		planning.project,
		record.jobs.filter(job => byOutput.has(job.output)).map(started),
	);

	const rebuilt = new Set(
		record.jobs.flatMap(({output}) => byOutput.get(output)?.command.target ?? []),
	);
	const swaps =
		last.status === 'done'
			? written.review.stored.swaps.filter(swap => rebuilt.has(swap.target))
			: [];
	if (swaps.length === 0) return {record, failures, verdict: undefined};
	options.onStep?.('Verifying');
	const {instances, problems} = await verifySwaps(
		{...written, swaps, signal: options.signal},
		false,
	);
	// The user may have asked ninja for only some of a target's objects.
	return {
		record,
		failures,
		verdict: {instances, problems: problems.filter(({kind}) => kind !== 'not built')},
	};
}

/** After a compile is killed for memory, tries again with fewer neighbours, and then with that shard halved. */
async function runWithinMemory(
	written: Written,
	byOutput: Map<string, Compile>,
	slots: number,
	runWith: (jobs: number) => Promise<NinjaRun>,
	{onStep}: BuildOptions,
) {
	const runs: NinjaRun[] = [];
	const split = new Set<string>();
	for (let jobs = slots; ; ) {
		const run = await runWith(jobs);
		runs.push(run);
		const [failure] = run.failures;
		if (!failure || !run.failures.every(ranOutOfMemory)) return {runs, split};
		if (jobs > 1) {
			jobs = Math.floor(jobs / 2);
			onStep?.(`A compile ran out of memory; carrying on with ${jobs} at a time`);
			continue;
		}
		const slot = byOutput.get(failure.output)?.name ?? '';
		const spare = halveIntoSpare(written.planning.project, written.planning.dropped.ids, slot);
		if (!spare) return {runs, split};
		split.add(slot).add(spare);
		onStep?.(`${slot} ran out of memory alone; carrying on with it split in two`);
	}
}

function mergeRuns(
	runs: NinjaRun[],
	byOutput: Map<string, Compile>,
	buildPath: string,
): Pick<BuildRecord, 'jobs' | 'wallSeconds' | 'memory'> {
	let wallSeconds = 0;
	const jobs = runs.flatMap(run => {
		const offset = wallSeconds;
		wallSeconds += run.wallSeconds;
		return run.finished.map(({output, start, end}): JobRecord => {
			const [compile, sampled] = [byOutput.get(output), run.sampler.jobs.get(output)];
			return {
				output,
				name: compile?.name ?? output.replace(/^.*CMakeFiles\/[^/]+\.dir\//, ''),
				kind: compile?.job.kind,
				instances: compile?.job.items.length,
				start: offset + start,
				seconds: Number((end - start).toFixed(3)),
				peakBytes: sampled?.peakBytes ?? null,
				cpuSeconds: sampled?.cpuSeconds,
				passes: sampled?.passes,
				objectBytes: statOf(path.resolve(buildPath, output))?.size,
				predictedSeconds: compile?.job.seconds,
				predictedBytes: compile?.job.bytes,
			};
		});
	});
	return {jobs, wallSeconds, memory: runs.flatMap(run => run.sampler.memory)};
}

/** By what each adds to a shard that lacks its row, for one architecture. */
function dearestInstances(
	{project}: Planning,
	model: CostModel,
	compiled: Compile[],
): BuildRecord['instances'] {
	const toolchainOf = toolchainReader(project.build);
	const rows = new Map(
		compiled.flatMap(({job, command}) =>
			job.items.map(
				item =>
					[item.group, {...item, toolchain: toolchainOf(command.flags, command.file)}] as const,
			),
		),
	);
	const priced = Array.from(rows.values(), ({instance, source, toolchain}) => {
		const {seconds, basis} = model.row('group', instance, source, toolchain);
		return {
			name: describeInstance(instance),
			place: placeOf(project.root, instance),
			seconds: seconds + model.row('instance', instance, source, toolchain).seconds,
			basis,
		};
	});
	return descending(priced, ({seconds}) => seconds).slice(0, instancesKept);
}
