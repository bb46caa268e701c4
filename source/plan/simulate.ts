import {descending, largest, sum} from '../support/collections.ts';
import {finish, type Steps} from '../support/steps.ts';
import {
	countFitting,
	largestTogether,
	type PooledTargets,
	poolingWith,
	usableMemory,
} from './memory.ts';
import {jobsOf} from './order.ts';
import {poolChoices} from './pool-choices.ts';
import {projectPooling, schedule} from './schedule.ts';
import type {Forecast, Job, Layout, Limits, MemoryPool, Workload} from './types.ts';

/** A clean build of a layout, kept inside the memory budget. */
export const forecast = (workload: Workload, layout: Layout, limits: Limits): Forecast =>
	finish(searchForecast(workload, jobsOf(workload, layout), limits));

/** Tries each way to stay inside the memory budget, and gives the fastest. */
export function* searchForecast(
	project: PooledTargets,
	jobs: Job[],
	limits: Limits,
): Steps<Forecast> {
	const largestFirst = descending(jobs, job => job.bytes);
	yield;
	const together = largestTogether(largestFirst, projectPooling(project.pools));
	const safeJobs = Math.max(1, countFitting(together, usableMemory(limits)));
	const run = (pools: MemoryPool[]): Forecast => ({
		...simulate(project, {jobs, largestFirst, pools, cores: limits.jobs}),
		safeJobs,
	});
	// A pool of the safe depth never holds this build back, except beside those of the project.
	const isMixed = new Set(project.targets.map(({pool}) => pool)).size > 1;
	if (safeJobs >= limits.jobs && !(isMixed && needsPools(safeJobs, limits))) return run([]);

	let best: Forecast | undefined;
	for (const pools of poolChoices(project, largestFirst, limits)) {
		yield;
		const candidate = run(pools);
		if (!best || candidate.wallSeconds < best.wallSeconds) best = candidate;
	}
	return best ?? run([]);
}

/** Plain ninja runs this many more jobs than there are cores. */
const extraJobs = 2;

/** Without a budget from the user, only plain ninja's default number of jobs needs a guard. */
export const needsPools = (safeJobs: number, {jobs, isMemoryChosen}: Limits): boolean =>
	safeJobs < (isMemoryChosen ? Infinity : jobs + extraJobs);

/** What ninja does with these jobs when only the project's own pools hold it back. */
export const forecastUnlimited = (project: PooledTargets, jobs: Job[], slots: number): Forecast =>
	finish(searchUnlimited(project, jobs, slots));

export const searchUnlimited = (
	project: PooledTargets,
	jobs: Job[],
	slots: number,
): Steps<Forecast> => searchForecast(project, jobs, {jobs: slots, memory: Infinity});

/** The same, under given pools of ours. */
export function forecastWithPools(
	project: PooledTargets,
	jobs: Job[],
	pools: MemoryPool[],
	cores: number,
): Omit<Forecast, 'safeJobs'> {
	return simulate(project, {jobs, largestFirst: descending(jobs, job => job.bytes), pools, cores});
}

type Run = {jobs: Job[]; largestFirst: Job[]; pools: MemoryPool[]; cores: number};

function simulate(project: PooledTargets, run: Run): Omit<Forecast, 'safeJobs'> {
	const {jobs, largestFirst, pools, cores} = run;
	const pooling = poolingWith(project, pools);
	const entries = schedule(jobs, cores, pooling, project.needs);
	const cpuSeconds = sum(jobs, job => job.cpuSeconds);
	const lastEnd = largest(entries, entry => entry.end);

	// Threads inside a compile compete for the same cores, which slows every job alike.
	const wallSeconds = Math.max(lastEnd, cpuSeconds / cores);
	for (const entry of wallSeconds > lastEnd ? entries : []) {
		entry.start *= wallSeconds / lastEnd;
		entry.end *= wallSeconds / lastEnd;
	}

	let peakBytes = 0;
	let running = 0;
	for (const {bytes} of largestTogether(largestFirst, pooling)) {
		if (running++ === cores) break;
		peakBytes += bytes;
	}
	return {
		jobs,
		shards: jobs.filter(job => job.kind === 'shard'),
		schedule: entries,
		slots: pools.length > 0 ? largest(entries, entry => entry.slot + 1) : cores,
		pools,
		wallSeconds,
		cpuSeconds,
		peakBytes,
		doubt: cpuSeconds > 0 ? sum(jobs, job => job.doubt * job.cpuSeconds) / cpuSeconds : 0,
	};
}
