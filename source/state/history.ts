import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type {Failure, Sampled, TraceTotals} from '../model/measurement.ts';
import type {Job} from '../plan/types.ts';
import {lastBuild, readNinjaLog} from '../project/ninja-log.ts';
import {UserError} from '../support/errors.ts';
import {statOf} from '../support/files.ts';
import {statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

const recordFormat = {schema: z.custom<BuildRecord>()};

export type JobRecord = {
	output: string;
	name: string;
	kind?: Job['kind'];
	instances?: number;
	start: number;
	seconds: number;
	/** Null where the job was not watched, or ended between two samples. */
	peakBytes: number | null;
	cpuSeconds?: number;
	passes?: Sampled['passes'];
	objectBytes?: number;
	predictedSeconds?: number;
	predictedBytes?: number;
};

export type BuildRecord = {
	/** Counts up from 1 in a build directory; 0 for a build read from ninja's log. */
	id: number;
	startedAt: string;
	status: 'done' | 'failed' | 'interrupted';
	slots: number;
	wallSeconds: number;
	predictedSeconds?: number;
	dropped: number;
	jobs: JobRecord[];
	failures: Failure[];
	/** The highest total of all jobs in each second. */
	memory: number[];
	instances: Array<{name: string; place: string; seconds: number; basis: string}>;
	trace?: TraceTotals;
};

const buildsKept = 50;

export function buildIds(buildPath: string): number[] {
	const {history} = statePaths(buildPath);
	const names = statOf(history)?.isDirectory() ? fs.readdirSync(history) : [];
	return names
		.filter(name => /^\d+\.json$/.test(name))
		.map(name => Number.parseInt(name))
		.sort((a, b) => a - b);
}

const recordFile = (buildPath: string, id: number): string =>
	path.join(statePaths(buildPath).history, `${id}.json`);

export function saveBuild(buildPath: string, record: Omit<BuildRecord, 'id'>): BuildRecord {
	const ids = buildIds(buildPath);
	const saved = {...record, id: (ids.at(-1) ?? 0) + 1};
	writeStored(recordFile(buildPath, saved.id), recordFormat, saved);
	for (const id of ids.slice(0, 1 - buildsKept))
		fs.rmSync(recordFile(buildPath, id), {force: true});
	return saved;
}

export function readBuild(buildPath: string, id: number): BuildRecord {
	const record = readStored(recordFile(buildPath, id), recordFormat, 'Delete it.');
	if (!record)
		throw new UserError(
			`There is no build ${id}.`,
			`The builds kept are: ${buildIds(buildPath).join(', ') || 'none'}.`,
		);
	if (![record.jobs, record.memory, record.failures, record.instances].every(Array.isArray))
		throw new UserError(`${recordFile(buildPath, id)} is damaged.`, 'Delete it.');
	return record;
}

/** The last profiled build, unless plain ninja has built since. */
export function readLastBuild(buildPath: string): BuildRecord {
	const id = buildIds(buildPath).at(-1);
	const profiled = id === undefined ? undefined : readBuild(buildPath, id);
	const log = readNinjaLog(buildPath);
	const entries = log ? lastBuild(log) : [];
	const profiledUntil = profiled
		? Date.parse(profiled.startedAt) / 1000 + profiled.wallSeconds + 1
		: 0;
	const later = entries.filter(
		({mtimeSeconds, output}) =>
			mtimeSeconds > profiledUntil &&
			!output.includes('shard-tui/regenerate.stamp') &&
			!/shard-tui\/sources\/[^/]*(?<!\.o)$/.test(output),
	);
	if (profiled && later.length === 0) return profiled;
	const [first] = entries;
	if (!first)
		throw new UserError(
			`${buildPath} has no finished build to report on.`,
			'Run shard-tui build, or ninja, first.',
		);
	return {
		id: 0,
		startedAt: new Date((first.mtimeSeconds - first.end) * 1000).toISOString(),
		status: 'done',
		slots: 0,
		wallSeconds: entries.reduce((latest, {end}) => Math.max(latest, end), 0),
		dropped: 0,
		jobs: entries.map(({output, start, end}) => ({
			output,
			name: output.replace(/^.*CMakeFiles\/[^/]+\.dir\//, ''),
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
