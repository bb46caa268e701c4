import type {BuildRecord, JobRecord} from '../state/history.ts';
import {cached, descending, largest, median, sum} from '../support/collections.ts';

export type Analysis = {
	/** The jobs of each ninja slot, in order. */
	lanes: JobRecord[][];
	/** Back from the last job to end, each through the job whose end let it start. */
	criticalPath: JobRecord[];
	idleSeconds: number;
	startupSeconds: number;
	/** Each job's time divided by the number running beside it: its share of the wall time. */
	weighted: Map<JobRecord, number>;
	passes: Array<[name: string, seconds: number]>;
	/** The median relative error of the shards' predictions. */
	timeError: number | undefined;
	memoryError: number | undefined;
};

export const endOf = (job: JobRecord): number => job.start + job.seconds;

/** Ninja logs whole milliseconds. */
const clockStep = 0.0015;

export function analyse(record: BuildRecord): Analysis {
	const jobs = record.jobs.toSorted((a, b) => a.start - b.start);
	const lanes: JobRecord[][] = [];
	for (const job of jobs) {
		const lane = lanes.find(candidate => endOf(candidate.at(-1)!) <= job.start + clockStep);
		if (lane) lane.push(job);
		else lanes.push([job]);
	}

	const criticalPath: JobRecord[] = [];
	for (const job of descending(jobs, endOf)) {
		if (endOf(job) <= (criticalPath.at(-1)?.start ?? Infinity) + clockStep) criticalPath.push(job);
	}

	const passes = new Map<string, {seconds: number}>();
	for (const [name, pass] of jobs.flatMap(job => Object.entries(job.passes ?? {})))
		cached(passes, name, () => ({seconds: 0})).seconds += pass.seconds;
	const shards = jobs.filter(job => job.kind === 'shard');
	const span = largest(jobs, endOf) - (jobs[0]?.start ?? 0);
	return {
		lanes,
		criticalPath: criticalPath.reverse(),
		idleSeconds: Math.max(
			0,
			span * Math.max(record.slots, lanes.length) - sum(jobs, job => job.seconds),
		),
		startupSeconds: Math.max(0, record.wallSeconds - span),
		weighted: weightedTimes(jobs),
		passes: descending(passes, ([, pass]) => pass.seconds).map(([name, {seconds}]) => [
			name,
			seconds,
		]),
		timeError: median(
			shards.flatMap(job =>
				job.predictedSeconds ? Math.abs(job.predictedSeconds / job.seconds - 1) : [],
			),
		),
		memoryError: median(
			shards.flatMap(job =>
				job.predictedBytes && job.peakBytes ? Math.abs(job.predictedBytes / job.peakBytes - 1) : [],
			),
		),
	};
}

function weightedTimes(jobs: JobRecord[]): Map<JobRecord, number> {
	const events = jobs
		.flatMap(job => [
			{job, time: job.start, change: 1},
			{job, time: endOf(job), change: -1},
		])
		.sort((a, b) => a.time - b.time);
	const weighted = new Map<JobRecord, number>();
	let [clock, running, previous] = [0, 0, 0];
	for (const {job, time, change} of events) {
		if (running > 0) clock += (time - previous) / running;
		[running, previous] = [running + change, time];
		weighted.set(job, clock - (weighted.get(job) ?? 0));
	}
	return weighted;
}
