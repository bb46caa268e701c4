import {execa} from 'execa';
import {type Failure, type Sampled, samplingInterval} from '../model/measurement.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {entriesAdded, type LogEntry, onePerCommand, readNinjaLog} from '../project/ninja-log.ts';
import {missingTool} from '../support/run-sync.ts';
import {printable} from '../support/text.ts';
import {descendantsOf, ProcessSampler} from './process-sampler.ts';

export type NinjaProgress = {
	finished: number;
	total: number;
	elapsed: number;
	bytes: number;
	running: Sampled[];
	seen: ReadonlyMap<string, Sampled>;
};

export type NinjaOptions = {
	targets: string[];
	jobs: number;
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

const maximumMessageLines = 2000;
const maximumLineLength = 4000;
const gracePeriod = 3000;

/** Runs the project's own ninja once, and watches its jobs. */
export async function runNinja(
	build: Pick<BuildDirectory, 'path' | 'ninja'>,
	{targets, jobs, env, signal, onProgress, onLine}: NinjaOptions,
): Promise<NinjaRun> {
	const before = readNinjaLog(build.path)?.entries ?? [];
	const startedAt = new Date().toISOString();
	const ninja = execa(build.ninja, ['-j', String(jobs), '--', ...targets], {
		cwd: build.path,
		env: {...env, NINJA_STATUS: '[%f/%t] '},
		stdin: 'ignore',
		all: true,
		buffer: false,
		reject: false,
		cleanup: false,
	});
	if (ninja.pid === undefined) throw missingTool(build.ninja);
	const {pid} = ninja;
	// If this process is killed outright, the pipe closes, and the shell stops ninja, which stops its compilers.
	const watchdog = execa('sh', ['-c', 'read _ || kill -INT "$0"', String(pid)], {
		detached: true,
		reject: false,
		stdout: 'ignore',
		stderr: 'ignore',
	});

	const sampler = new ProcessSampler(pid);
	const counts = {finished: 0, total: 0};
	const timer = setInterval(() => {
		sampler.sample();
		onProgress?.({
			...counts,
			elapsed: sampler.elapsed,
			bytes: sampler.bytes,
			running: sampler.running,
			seen: sampler.jobs,
		});
	}, samplingInterval);
	let survivors: number[] = [];
	let forceTimer: NodeJS.Timeout | undefined;
	const killSurvivors = (): void => {
		for (const survivor of survivors) {
			try {
				process.kill(survivor, 'SIGKILL');
			} catch {
				// It has already ended.
			}
		}
	};
	const stop = (): void => {
		survivors = descendantsOf(pid);
		ninja.kill('SIGINT');
		forceTimer = setTimeout(killSurvivors, gracePeriod);
	};
	if (signal?.aborted) stop();
	signal?.addEventListener('abort', stop, {once: true});

	const failures: Array<{output: string; lines: string[]}> = [];
	const otherLines: string[] = [];
	let current: string[] | undefined;
	for await (const raw of ninja.iterable({from: 'all'})) {
		const line = printable(raw.slice(0, maximumLineLength));
		onLine?.(line);
		const status = /^\[(\d+)\/(\d+)\] /.exec(line);
		const failed = /^FAILED: (?:\[code=\d+\] )?(.*?) ?$/.exec(line);
		if (status)
			[counts.finished, counts.total, current] = [Number(status[1]), Number(status[2]), undefined];
		else if (failed) failures.push({output: failed[1]!, lines: (current = [])});
		else if (line.startsWith('ninja: build stopped')) current = undefined;
		else if ((current ?? otherLines).length < maximumMessageLines)
			(current ?? otherLines).push(line);
	}
	const result = await ninja;
	const wallSeconds = sampler.elapsed;
	clearInterval(timer);
	clearTimeout(forceTimer);
	signal?.removeEventListener('abort', stop);
	killSurvivors();
	watchdog.stdin.end('\n');
	await watchdog;

	// Some releases of ninja exit with 0 after a failure or an interrupt.
	const status = signal?.aborted
		? 'interrupted'
		: result.failed || failures.length > 0
			? 'failed'
			: 'done';
	// The first line of a failure is its command, which is long and helps least.
	const messages = failures.map(({output, lines: [command = '', ...lines]}) => ({
		output,
		message: [...lines, '', command].join('\n'),
	}));
	if (status === 'failed' && messages.length === 0)
		messages.push({output: 'ninja', message: otherLines.join('\n')});
	const finished = onePerCommand(entriesAdded(before, readNinjaLog(build.path)?.entries ?? []));
	return {
		status,
		startedAt,
		wallSeconds,
		finished,
		failures: status === 'failed' ? messages : [],
		sampler,
	};
}
