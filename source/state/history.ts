import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import {UserError} from '../support/errors.ts';
import {namesIn} from '../support/files.ts';
import {isOwnStep, statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

const amount = z.number();
const secondsByName = z.record(z.string(), amount);

const jobSchema = z.object({
	output: z.string(),
	name: z.string(),
	kind: z.string().optional(),
	instances: amount.optional(),
	start: amount,
	seconds: amount,
	/** Null where the job was not watched, or ended between two samples. */
	peakBytes: amount.nullable(),
	cpuSeconds: amount.optional(),
	passes: z.record(z.string(), z.object({seconds: amount, peakBytes: amount})).optional(),
	isLean: z.boolean().optional(),
	objectBytes: amount.optional(),
	predictedSeconds: amount.optional(),
	predictedBytes: amount.optional(),
});

const failureSchema = z.object({
	output: z.string(),
	message: z.string(),
	exitCode: amount.optional(),
	instance: z.string().optional(),
	file: z.string().optional(),
	line: amount.optional(),
});

const leanSchema = z.object({
	compiles: amount,
	/** CPU time, and an estimate: the plain host passes did not run. */
	savedSeconds: amount,
	/** What kept other compiles plain, and how many. */
	plain: z.array(z.object({place: z.string(), reason: z.string(), compiles: amount})),
});

const traceSchema = z.object({
	frontEndSeconds: amount,
	backEndSeconds: amount,
	templates: secondsByName,
	inclusive: secondsByName.optional(),
	unreadable: amount,
});

const recordSchema = z.object({
	/** Counts up from 1 in a build directory; 0 for a build read from ninja's log. */
	id: amount,
	startedAt: z.string(),
	status: z.enum(['done', 'failed', 'interrupted']),
	slots: amount,
	wallSeconds: amount,
	predictedSeconds: amount.optional(),
	/** The forecast for the same work by plain ninja, on the project's own files. */
	baselineSeconds: amount.optional(),
	/** Whether each of those compiles has been timed. */
	isBaselineMeasured: z.boolean().optional(),
	/** Whether none of its compiles had an object yet. */
	isClean: z.boolean().optional(),
	dropped: amount,
	jobs: z.array(jobSchema),
	failures: z.array(failureSchema),
	/** The highest total of all jobs in each second. */
	memory: z.array(amount),
	instances: z.array(
		z.object({name: z.string(), place: z.string(), seconds: amount, basis: z.string()}),
	),
	trace: traceSchema.optional(),
	lean: leanSchema.optional(),
	/** The directories in which a step ran a build of its own. */
	nested: z.array(z.string()).optional(),
});

export type JobRecord = z.infer<typeof jobSchema>;
export type BuildRecord = z.infer<typeof recordSchema>;

const recordFormat = {schema: recordSchema};
const buildsKept = 50;

export function buildIds(buildPath: string): number[] {
	const names = namesIn(statePaths(buildPath).history).filter(name => /^\d+\.json$/.test(name));
	return names.map(name => Number.parseInt(name)).sort((a, b) => a - b);
}

const recordFile = (buildPath: string, id: number): string =>
	path.join(statePaths(buildPath).history, `${id}.json`);

/** A record whose id is 0 gets the next one; another replaces the one that has its id. */
export function saveBuild(buildPath: string, record: BuildRecord): BuildRecord {
	const saved = {...record, id: record.id || (buildIds(buildPath).at(-1) ?? 0) + 1};
	writeStored(recordFile(buildPath, saved.id), recordFormat, saved);
	for (const id of buildIds(buildPath).slice(0, -buildsKept))
		fs.rmSync(recordFile(buildPath, id), {force: true});
	return saved;
}

export function readBuild(buildPath: string, id: number): BuildRecord {
	const record = readStored(recordFile(buildPath, id), recordFormat, 'Delete it.');
	if (record) return record;
	const kept = buildIds(buildPath).join(', ') || 'none';
	throw new UserError(`There is no build ${id}.`, `The builds kept are: ${kept}.`);
}

/** An object's path without its target's directory. */
export const nameOfOutput = (output: string): string =>
	output.replace(/^.*CMakeFiles\/[^/]+\.dir\//, '');

/** Steps that only look for changes, such as CMake's check of its globs, run in idle builds too. */
export const isWork = (output: string): boolean =>
	!isOwnStep(output) && !output.endsWith('CMakeFiles/cmake.verify_globs');
