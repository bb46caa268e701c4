import path from 'node:path';
import {type Diagnosis, diagnose} from '../../build/diagnose.ts';
import {startLeanPass} from '../../build/lean/pass.ts';
import {discardOvertaken} from '../../build/staleness.ts';
import {type Traces, Tracing} from '../../build/tracing.ts';
import type {Written} from '../../overlay/write.ts';
import type {Compile} from '../../plan/types.ts';
import {type BuildRecord, isWork, saveBuild} from '../../state/history.ts';
import {isFile} from '../../support/files.ts';
import {catchingInterrupts} from '../../support/interrupts.ts';
import {turnedOff} from '../../workspace/notices.ts';
import {type Verdict, verifySwaps} from '../verify/instances.ts';
import {type Attempts, attemptBuild, type BuildOptions} from './attempts.ts';
import {baselineFor} from './baseline.ts';
import {type PendingWork, pendingWork} from './compiles.ts';
import {learnFromAttempts, measuredIn} from './lessons.ts';
import {continueRecord, leanSummary, timelineOf} from './record.ts';

export type {BuildOptions} from './attempts.ts';
export type {BuildProgress} from './progress.ts';

export type BuildResult = {
	record: BuildRecord;
	failures: Diagnosis[];
	verdict: Verdict | undefined;
};

export const succeeded = ({record, verdict}: BuildResult): boolean =>
	record.status === 'done' && !verdict?.problems.length;

/**
 * A profiled ninja build of what was written. The caller holds the build directory's lock. Given
 * the result of an `earlier` try, it continues that one's record.
 */
export async function runBuild(
	written: Written,
	options: BuildOptions,
	earlier?: BuildResult,
): Promise<BuildResult> {
	const work = pendingWork(written, options.targets);
	options.onStep?.('Building');
	const own = await catchingInterrupts(() => profileBuild(written, work, options));
	const record = keepRecord(
		written.build.path,
		earlier ? continueRecord(earlier.record, own) : own,
	);
	const verdict =
		record.status === 'done' ? await verifyRebuilt(written, record, options) : undefined;
	return {record, failures: record.failures, verdict};
}

async function profileBuild(
	written: Written,
	work: PendingWork,
	options: BuildOptions,
): Promise<BuildRecord> {
	const {planning, build, commands} = written;
	const startedAt = new Date().toISOString();
	const isClean = !work.compiles.some(({command}) => isFile(path.join(build.path, command.output)));
	const tracing = options.trace ? new Tracing(build, commands) : undefined;
	const lean = planning.choices.lean === false ? undefined : startLeanPass(build, commands);
	const compiles = new Map(work.all.map(compile => [compile.command.output, compile]));
	let attempts: Attempts | undefined;
	try {
		lean?.admit(work.compiles.map(({command}) => command.output));
		attempts = await attemptBuild({written, work, lean, tracing}, options);
		const {runs, last} = attempts;
		for (const run of runs) discardOvertaken(planning.project, commands, run);
		const traces = await collectTraces(tracing, attempts, compiles, options);
		const timeline = timelineOf(runs, compiles, build.path);
		const wasLean = timeline.jobs.some(({isLean}) => isLean);
		return {
			...timeline,
			id: 0,
			startedAt: runs[0]?.startedAt ?? startedAt,
			status: last.status,
			slots: work.slots,
			predictedSeconds: work.seconds,
			// A build that had to start again says little of what its plan gains.
			...(runs.length === 1 ? baselineFor(planning, work.compiles, wasLean) : {}),
			isClean: isClean && work.compiles.length > 0,
			dropped: turnedOff(planning),
			failures: last.failures.map(failure => diagnose(failure, work.all, build.path)),
			instances: learnFromAttempts(planning, attempts, compiles, traces),
			trace: traces?.totals,
			lean: lean && leanSummary(timeline.jobs, lean, planning.project.root),
		};
	} finally {
		lean?.close();
		const hasServer = attempts?.runs.some(({sampler}) => sampler.tools.has('sccache')) ?? false;
		tracing?.close({hasServer});
	}
}

async function collectTraces(
	tracing: Tracing | undefined,
	attempts: Attempts,
	compiles: ReadonlyMap<string, Compile>,
	{onStep}: BuildOptions,
): Promise<Traces | undefined> {
	if (!tracing) return undefined;
	onStep?.('Reading time traces');
	return tracing.collect(measuredIn(attempts, compiles).map(({compile}) => compile));
}

/** A build that did nothing would only hide the last real one from `report`. */
function keepRecord(buildPath: string, record: BuildRecord): BuildRecord {
	const didWork = record.failures.length > 0 || record.jobs.some(({output}) => isWork(output));
	return didWork || record.id > 0 ? saveBuild(buildPath, record) : {...record, jobs: []};
}

async function verifyRebuilt(
	written: Written,
	{jobs}: BuildRecord,
	{onStep, signal}: BuildOptions,
): Promise<Verdict | undefined> {
	const outputs = new Set(jobs.map(({output}) => output));
	const rebuilt = written.commands.filter(({output}) => outputs.has(output));
	const targets = new Set(rebuilt.map(({target}) => target));
	const swaps = written.review.stored.swaps.filter(({target}) => targets.has(target));
	if (swaps.length === 0) return undefined;
	onStep?.('Verifying');
	const {instances, problems} = await verifySwaps({...written, swaps, signal}, false);
	// The user may have asked ninja for only some of a target's objects.
	return {instances, problems: problems.filter(({kind}) => kind !== 'not built')};
}
