import path from 'node:path';
import type {LeanPass} from '../../build/lean/pass.ts';
import type {NinjaRun} from '../../build/ninja.ts';
import {totalTraces} from '../../build/trace.ts';
import {placeOf} from '../../lists/describe.ts';
import type {Compile} from '../../plan/types.ts';
import {type BuildRecord, type JobRecord, nameOfOutput} from '../../state/history.ts';
import {descending, groupBy, sum, unique} from '../../support/collections.ts';
import {displayPath, statOf} from '../../support/files.ts';

type Timeline = Pick<BuildRecord, 'jobs' | 'wallSeconds' | 'memory' | 'nested'>;

/** Several runs of ninja as one build, each after the last. */
export function timelineOf(
	runs: NinjaRun[],
	compiles: ReadonlyMap<string, Compile>,
	buildPath: string,
): Timeline {
	const empty: Timeline = {jobs: [], wallSeconds: 0, memory: []};
	return runs.map(run => timelineOfRun(run, compiles, buildPath)).reduce(joinTimelines, empty);
}

function timelineOfRun(
	{finished, sampler, wallSeconds}: NinjaRun,
	compiles: ReadonlyMap<string, Compile>,
	buildPath: string,
): Timeline {
	const jobs = finished.map(({output, start, end}): JobRecord => {
		const compile = compiles.get(output);
		const sampled = sampler.jobs.get(output);
		return {
			output,
			name: compile?.name ?? nameOfOutput(output),
			kind: compile?.job.kind,
			instances: compile?.job.items.length,
			start,
			seconds: Number((end - start).toFixed(3)),
			peakBytes: sampled?.peakBytes ?? null,
			cpuSeconds: sampled?.cpuSeconds,
			passes: sampled?.passes,
			isLean: sampled?.isLean,
			objectBytes: statOf(path.resolve(buildPath, output))?.size,
			predictedSeconds: compile?.job.seconds,
			predictedBytes: compile?.job.bytes,
		};
	});
	const nested = Array.from(sampler.nestedBuilds, directory => displayPath(buildPath, directory));
	return {jobs, wallSeconds, memory: sampler.memory, nested};
}

function joinTimelines(first: Timeline, second: Timeline): Timeline {
	const later = second.jobs.map(job => ({...job, start: first.wallSeconds + job.start}));
	const nested = unique([...(first.nested ?? []), ...(second.nested ?? [])]);
	return {
		jobs: [...first.jobs, ...later],
		wallSeconds: first.wallSeconds + second.wallSeconds,
		memory: [...first.memory, ...second.memory],
		nested: nested.length > 0 ? nested : undefined,
	};
}

/** A build that went on after a failure has its first id and forecast, and its last ending. */
export function continueRecord(earlier: BuildRecord, next: BuildRecord): BuildRecord {
	const {id, startedAt, predictedSeconds, isClean} = earlier;
	const traces = [earlier.trace, next.trace].filter(trace => trace !== undefined);
	const leans = [earlier.lean, next.lean].filter(lean => lean !== undefined);
	const lean = {
		compiles: sum(leans, ({compiles}) => compiles),
		savedSeconds: sum(leans, ({savedSeconds}) => savedSeconds),
		plain: leans.at(-1)?.plain ?? [],
	};
	return {
		...next,
		...joinTimelines(earlier, next),
		id,
		startedAt,
		predictedSeconds,
		isClean,
		baselineSeconds: undefined,
		instances: next.instances.length > 0 ? next.instances : earlier.instances,
		trace:
			traces.length > 0
				? totalTraces(
						traces,
						sum(traces, trace => trace.unreadable),
					)
				: undefined,
		lean: leans.length > 0 ? lean : undefined,
	};
}

/**
 * Skipping the kernels saves the host pass about this share of what one device pass takes beyond
 * the lean host pass, since the device pass instantiates the same bodies. See docs/lean.md.
 */
const savedShareOfDevicePass = 0.5;

export function leanSummary(jobs: JobRecord[], lean: LeanPass, root: string): BuildRecord['lean'] {
	const leanJobs = jobs.filter(job => job.isLean);
	const reasons = jobs.flatMap(({output}) => lean.plainBecause(output) ?? []);
	if (leanJobs.length === 0 && reasons.length === 0) return undefined;
	const byPlace = groupBy(reasons, reason => placeOf(root, reason));
	const plain = Array.from(byPlace, ([place, group]) => ({
		place,
		reason: group[0].reason,
		compiles: group.length,
	}));
	return {
		compiles: leanJobs.length,
		savedSeconds: Number(sum(leanJobs, estimateSaving).toFixed(2)),
		plain: descending(plain, ({compiles}) => compiles),
	};
}

function estimateSaving({passes = {}}: JobRecord): number {
	const {host, ...devices} = passes;
	const times = Object.values(devices).map(pass => pass.seconds);
	if (times.length === 0) return 0;
	return savedShareOfDevicePass * Math.max(0, Math.min(...times) - (host?.seconds ?? 0));
}
