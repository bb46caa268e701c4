import path from 'node:path';
import {lastBuild} from '../project/last-build.ts';
import {type LogEntry, readNinjaLog} from '../project/ninja-log.ts';
import {type BuildRecord, buildIds, isWork, nameOfOutput, readBuild} from '../state/history.ts';
import {largest} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {statOf} from '../support/files.ts';

/** The last profiled build, unless plain ninja has built since. */
export function readLastBuild(buildPath: string): BuildRecord {
	const id = buildIds(buildPath).at(-1);
	const profiled = id === undefined ? undefined : readBuild(buildPath, id);
	const log = readNinjaLog(buildPath);
	const entries = log ? lastBuild(log) : [];
	const loggedAt = (statOf(path.join(buildPath, '.ninja_log'))?.mtimeMs ?? 0) / 1000;
	if (profiled && !entries.some(entry => isAfter(entry, profiled, loggedAt))) return profiled;
	if (entries.length === 0) {
		throw new UserError(
			`${buildPath} has no finished build to report on.`,
			'Run shard-tui build, or ninja, first.',
		);
	}
	return recordFromLog(entries, buildPath, loggedAt);
}

function isAfter(entry: LogEntry, profiled: BuildRecord, loggedAt: number): boolean {
	if (!isWork(entry.output)) return false;
	const profiledUntil = Date.parse(profiled.startedAt) / 1000 + profiled.wallSeconds + 1;
	if (entry.mtimeSeconds > 0) return entry.mtimeSeconds > profiledUntil;
	// A reconfigure also writes the log, so its time alone proves no later build.
	const seconds = entry.end - entry.start;
	const isRecorded = profiled.jobs.some(
		job => job.output === entry.output && Math.abs(job.seconds - seconds) < 0.0005,
	);
	return loggedAt > profiledUntil && !isRecorded;
}

function recordFromLog(entries: LogEntry[], buildPath: string, loggedAt: number): BuildRecord {
	const wallSeconds = largest(entries, ({end}) => end);
	const dated = entries.find(({mtimeSeconds}) => mtimeSeconds > 0);
	const startedAt = dated ? dated.mtimeSeconds - dated.end : loggedAt - wallSeconds;
	return {
		id: 0,
		startedAt: new Date(startedAt * 1000).toISOString(),
		status: 'done',
		slots: 0,
		wallSeconds,
		dropped: 0,
		jobs: entries.map(({output, start, end}) => ({
			output,
			name: nameOfOutput(output),
			start,
			seconds: end - start,
			peakBytes: null,
			objectBytes: statOf(path.resolve(buildPath, output))?.size,
		})),
		failures: [],
		memory: [],
		instances: [],
	};
}
