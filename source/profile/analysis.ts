import type {BuildRecord, JobRecord} from '../state/history.ts';
import {descending, groupBy, largest, median, sum} from '../support/collections.ts';

export type Analysis = {
	/** The jobs of each slot, in order. */
	slots: JobRecord[][];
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

export const cpuSecondsOf = ({jobs}: BuildRecord): number =>
	sum(jobs, job => job.cpuSeconds ?? job.seconds);

export const peakBytesOf = ({memory}: BuildRecord): number => largest(memory, bytes => bytes);

/** Ninja logs whole milliseconds. */
const clockStep = 0.0015;

export function analyse(record: BuildRecord): Analysis {
	const jobs = record.jobs.toSorted((a, b) => a.start - b.start);
	const slots = assignSlots(jobs);
	const span = largest(jobs, endOf) - (jobs[0]?.start ?? 0);
	const capacity = span * Math.max(record.slots, slots.length);
	const shards = jobs.filter(job => job.kind === 'shard');
	return {
		slots,
		criticalPath: findCriticalPath(jobs),
		idleSeconds: Math.max(0, capacity - sum(jobs, job => job.seconds)),
		startupSeconds: Math.max(0, record.wallSeconds - span),
		weighted: weightedTimes(jobs),
		passes: secondsByPass(jobs),
		timeError: median(shards.flatMap(job => errorOf(job.predictedSeconds, job.seconds))),
		memoryError: median(shards.flatMap(job => errorOf(job.predictedBytes, job.peakBytes))),
	};
}

const errorOf = (predicted: number | undefined, measured: number | null): number[] =>
	predicted && measured ? [Math.abs(predicted / measured - 1)] : [];

/** Ninja does not log slots, so each job is put in the first one that is free. */
function assignSlots(jobs: JobRecord[]): JobRecord[][] {
	const slots: Array<{jobs: JobRecord[]; freeAt: number}> = [];
	for (const job of jobs) {
		const slot = slots.find(({freeAt}) => freeAt <= job.start + clockStep);
		if (slot) {
			slot.jobs.push(job);
			slot.freeAt = endOf(job);
		} else slots.push({jobs: [job], freeAt: endOf(job)});
	}
	return slots.map(slot => slot.jobs);
}

function findCriticalPath(jobs: JobRecord[]): JobRecord[] {
	const backwards: JobRecord[] = [];
	for (const job of descending(jobs, endOf)) {
		const nextStart = backwards.at(-1)?.start ?? Infinity;
		if (endOf(job) <= nextStart + clockStep) backwards.push(job);
	}
	return backwards.reverse();
}

function secondsByPass(jobs: JobRecord[]): Analysis['passes'] {
	const passes = jobs.flatMap(job => Object.entries(job.passes ?? {}));
	const totals: Analysis['passes'] = [];
	for (const [name, group] of groupBy(passes, ([name]) => name))
		totals.push([name, sum(group, ([, pass]) => pass.seconds)]);
	return descending(totals, ([, seconds]) => seconds);
}

/** A job's weighted time is how far a clock moved while it ran, which slows as more jobs run. */
function weightedTimes(jobs: JobRecord[]): Map<JobRecord, number> {
	const events = jobs.flatMap(job => [
		{job, time: job.start, change: 1},
		{job, time: endOf(job), change: -1},
	]);
	const weighted = new Map<JobRecord, number>();
	let clock = 0;
	let running = 0;
	let previous = 0;
	for (const {job, time, change} of events.sort((a, b) => a.time - b.time)) {
		if (running > 0) clock += (time - previous) / running;
		running += change;
		previous = time;
		weighted.set(job, clock - (weighted.get(job) ?? 0));
	}
	return weighted;
}
