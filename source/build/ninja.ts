import {execa} from 'execa';
import {type Failure, type Sampled, samplingInterval} from '../model/measurement.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {entriesAdded, type LogEntry, onePerCommand, readNinjaLog} from '../project/ninja-log.ts';
import {catchingInterrupts} from '../support/interrupts.ts';
import {missingTool} from '../support/run-sync.ts';
import {printable} from '../support/text.ts';
import {NinjaOutput, statusFormat} from './ninja-output.ts';
import {ProcessSampler} from './process-sampler.ts';
import {descendantsOf, killAll} from './processes.ts';

export type NinjaProgress = {
	finished: number;
	total: number;
	elapsed: number;
	bytes: number;
	memory: number[];
	running: Sampled[];
};

export type NinjaOptions = {
	targets: string[];
	jobs: number;
	/** Carries on past a failed command, with all that does not depend on it. */
	keepsGoing?: boolean;
	env?: Record<string, string>;
	signal?: AbortSignal;
	onProgress?: (progress: NinjaProgress) => void;
	onLine?: (line: string) => void;
};

export type NinjaRun = {
	status: 'done' | 'failed' | 'interrupted';
	startedAt: string;
	wallSeconds: number;
	finished: LogEntry[];
	failures: Failure[];
	sampler: ProcessSampler;
};

type Build = Pick<BuildDirectory, 'path' | 'ninja'>;

const maximumLineLength = 4000;
const gracePeriod = 3000;

/** Runs the project's own ninja once, and watches its jobs. */
export const runNinja = (build: Build, options: NinjaOptions): Promise<NinjaRun> =>
	catchingInterrupts(() => runWatched(build, options));

async function runWatched(build: Build, options: NinjaOptions): Promise<NinjaRun> {
	const {signal, onProgress, onLine} = options;
	const before = readNinjaLog(build.path)?.entries ?? [];
	const startedAt = new Date().toISOString();
	const ninja = startNinja(build, options);
	if (ninja.pid === undefined) throw missingTool(build.ninja);
	const release = supervise(ninja.pid, () => ninja.kill('SIGINT'), signal);

	const sampler = new ProcessSampler(ninja.pid);
	const output = new NinjaOutput();
	const timer = setInterval(() => {
		sampler.sample();
		const {elapsed, bytes, memory, running} = sampler;
		onProgress?.({finished: output.finished, total: output.total, elapsed, bytes, memory, running});
	}, samplingInterval);
	for await (const raw of ninja.iterable({from: 'all'})) {
		const line = printable(raw.slice(0, maximumLineLength));
		onLine?.(line);
		output.read(line);
	}
	const {failed} = await ninja;
	const wallSeconds = sampler.elapsed;
	clearInterval(timer);
	await release();

	// Some releases of ninja exit with 0 after a failure or an interrupt.
	const outcome = failed || output.hasFailedCommand ? 'failed' : 'done';
	const status = signal?.aborted ? 'interrupted' : outcome;
	const failures = status === 'failed' ? output.failures : [];
	const finished = onePerCommand(entriesAdded(before, readNinjaLog(build.path)?.entries ?? []));
	return {status, startedAt, wallSeconds, finished, failures, sampler};
}

function startNinja(build: Build, {targets, jobs, keepsGoing, env}: NinjaOptions) {
	const limits = ['-j', String(jobs), ...(keepsGoing ? ['-k', '0'] : [])];
	return execa(build.ninja, [...limits, '--', ...targets], {
		cwd: build.path,
		env: {...env, ...nestedJobLimit(jobs), NINJA_STATUS: statusFormat},
		stdin: 'ignore',
		all: true,
		buffer: false,
		reject: false,
		cleanup: false,
	});
}

/** Without it, each `cmake --build` inside the build takes every core. */
function nestedJobLimit(jobs: number): Record<string, string> {
	const own = Number(process.env['CMAKE_BUILD_PARALLEL_LEVEL']);
	return {CMAKE_BUILD_PARALLEL_LEVEL: String(own > 0 ? Math.min(own, jobs) : jobs)};
}

/** Sees that neither ninja nor a compiler outlives the run. Returns what to call after the run. */
function supervise(pid: number, interrupt: () => void, signal?: AbortSignal): () => Promise<void> {
	// If this process is killed outright, the pipe closes, and the shell stops ninja.
	const watchdog = execa('sh', ['-c', 'read _ || kill -INT "$0"', String(pid)], {
		detached: true,
		reject: false,
		stdout: 'ignore',
		stderr: 'ignore',
	});
	let survivors: number[] = [];
	let forceTimer: NodeJS.Timeout | undefined;
	const stop = (): void => {
		survivors = descendantsOf(pid);
		interrupt();
		forceTimer = setTimeout(() => killAll(survivors), gracePeriod);
	};
	if (signal?.aborted) stop();
	signal?.addEventListener('abort', stop, {once: true});

	return async () => {
		clearTimeout(forceTimer);
		signal?.removeEventListener('abort', stop);
		killAll(survivors);
		watchdog.stdin.end('\n');
		await watchdog;
	};
}
