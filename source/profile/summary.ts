import type {BuildRecord} from '../state/history.ts';
import {sum} from '../support/collections.ts';
import {firstFew, formatBytes, formatPercent, formatSeconds, plural} from '../support/text.ts';
import {type Analysis, cpuSecondsOf} from './analysis.ts';

const verbs = {done: 'Built', failed: 'Failed after', interrupted: 'Interrupted after'};
const reasonsShown = 3;

export function headline({
	status,
	jobs,
	wallSeconds,
	predictedSeconds,
	dropped,
}: BuildRecord): string {
	const time = formatSeconds(wallSeconds);
	if (status === 'done' && jobs.length === 0) return `Nothing to build (${time})`;
	const isPredicted = status === 'done' && predictedSeconds;
	const predicted = isPredicted ? `, predicted ${formatSeconds(predictedSeconds)}` : '';
	const turnedOff = dropped > 0 ? `; ${plural(dropped, 'instance')} turned off` : '';
	return `${verbs[status]} ${plural(jobs.length, 'job')} in ${time}${predicted}${turnedOff}`;
}

/** What the build gained, and what escaped its limits. Each says what is only an estimate. */
export const outcomeLines = (record: BuildRecord): string[] => [
	...baselineLines(record),
	...leanLines(record),
	...nestedLines(record),
];

/**
 * What plain ninja would have taken. Unless its compiles have been timed, its forecast shares the
 * error of this build's own, which would pass for a gain or a loss, and is corrected by it.
 */
export function plainSecondsOf(record: BuildRecord): number | undefined {
	const {status, wallSeconds, predictedSeconds, baselineSeconds, isBaselineMeasured} = record;
	if (status !== 'done' || !predictedSeconds || !baselineSeconds) return undefined;
	return isBaselineMeasured ? baselineSeconds : (wallSeconds * baselineSeconds) / predictedSeconds;
}

/** A smaller difference is noise. */
const notable = {factor: 1.1, seconds: 2};

function baselineLines(record: BuildRecord): string[] {
	const plainSeconds = plainSecondsOf(record);
	if (plainSeconds === undefined) return [];
	const factor = plainSeconds / record.wallSeconds;
	const isNoise = Math.max(factor, 1 / factor) < notable.factor;
	if (isNoise || Math.abs(plainSeconds - record.wallSeconds) < notable.seconds) return [];
	const time = formatSeconds(plainSeconds);
	return [`Plain ninja would have taken about ${time}, ${factor.toFixed(1)}x as long (estimated)`];
}

export function leanLines({lean}: BuildRecord): string[] {
	if (!lean) return [];
	const saving = `saved about ${formatSeconds(lean.savedSeconds)} of CPU time (estimated)`;
	const used = `Lean host pass in ${plural(lean.compiles, 'compile')}`;
	const plain = lean.plain.map(
		({place, reason, compiles}) =>
			`Full host pass in ${plural(compiles, 'compile')}: ${place}: ${reason}`,
	);
	return [
		...(lean.compiles > 0 ? [lean.savedSeconds >= 0.1 ? `${used} ${saving}` : used] : []),
		...firstFew(plain, reasonsShown, 'more reason'),
	];
}

export function nestedLines({nested = [], slots}: BuildRecord): string[] {
	const lines = nested.map(
		directory =>
			`Nested build in ${directory}: its jobs come on top of these ${slots}, with no memory limit`,
	);
	return firstFew(lines, reasonsShown, 'more nested build');
}

export function summaryLines(record: BuildRecord, analysis: Analysis): string[] {
	const {passes} = analysis;
	const byPass = passes.map(([name, seconds]) => `${name} ${formatSeconds(seconds)}`);
	return [
		totalsLine(record, analysis),
		...(passes.length > 0 ? [`By pass: ${byPass.join(', ')}`] : []),
		...outcomeLines(record),
		...traceLines(record),
		...errorLines(analysis),
		...(record.id === 0 ? ["Read from ninja's log, which has no CPU or memory figures"] : []),
	];
}

function totalsLine(record: BuildRecord, {slots, idleSeconds, startupSeconds}: Analysis): string {
	const slotCount = Math.max(record.slots, slots.length);
	return [
		`CPU ${formatSeconds(cpuSecondsOf(record))} in ${plural(slotCount, 'slot')}`,
		`idle ${formatSeconds(idleSeconds)}`,
		`ninja's own time ${formatSeconds(startupSeconds)}`,
		`output ${formatBytes(sum(record.jobs, job => job.objectBytes ?? 0))}`,
	].join(', ');
}

function traceLines({trace}: BuildRecord): string[] {
	if (!trace) return [];
	const {frontEndSeconds, backEndSeconds, unreadable} = trace;
	const [front, back] = [frontEndSeconds, backEndSeconds].map(formatSeconds);
	return [
		...(frontEndSeconds > 0 ? [`Front end ${front}, back end ${back}`] : []),
		...(unreadable > 0 ? [`${plural(unreadable, 'trace')} could not be read`] : []),
	];
}

function errorLines({timeError, memoryError}: Analysis): string[] {
	if (timeError === undefined) return [];
	const memory = memoryError === undefined ? '' : `, memory ${formatPercent(memoryError)}`;
	return [`Median error of the shards' predictions: time ${formatPercent(timeError)}${memory}`];
}
