import {describeBasis, describeBound, describeHeldBack} from '../../plan/explain.ts';
import {instanceJobs} from '../../plan/jobs.ts';
import type {Plan} from '../../plan/planner.ts';
import type {Forecast, Job, Limits} from '../../plan/types.ts';
import {descending, unique} from '../../support/collections.ts';
import {formatBytes, formatCount, formatSeconds, plural} from '../../support/text.ts';
import type {Gains, Outlook} from '../../workspace/outlook.ts';
import {fitted, heading, type Line, subdued, table} from './lines.ts';

/** A smaller difference would be printed as 0.0s. */
const leastSeconds = 0.05;

const gainNames: Array<[keyof Gains, string]> = [
	['merging', 'merging files'],
	['splitting', 'splitting and regrouping lists'],
	['lean', 'the lean host pass'],
	['turnedOff', 'what your choices turn off'],
	['memory', 'keeping to the memory budget'],
];

/** The compiles that hold instances, longest first. */
export function compileLines(plan: Plan, count: number): Line[] {
	const jobs = descending(instanceJobs(plan), job => job.seconds);
	const rows = jobs
		.slice(0, count)
		.map(job => [
			formatSeconds(job.seconds),
			formatBytes(job.bytes),
			job.basis,
			formatCount(job.items.length),
			job.kind === 'whole' ? 'whole file' : 'shard',
			contentsOf(job),
		]);
	const headers = ['time', 'memory', 'basis', 'instances', 'compile', 'contents'];
	const lines = table(headers, rows, 'rrlrll');
	const rest = jobs.length - rows.length;
	if (rest > 0) lines.push(subdued(`…and ${plural(rest, 'shorter one')}; plan --all shows them`));
	return lines;
}

const contentsOf = ({kind, name, items}: Job): string =>
	kind === 'whole' ? name : unique(items.map(item => item.list)).join(', ');

/** The plan against the project's own build, which stays the same before and after a write. */
export function comparisonLines(plan: Plan, outlook: Outlook, limits: Limits): Line[] {
	const {baseline, baselineSeconds, wallSeconds} = outlook;
	const row = (seconds: number, {cpuSeconds, peakBytes}: Forecast, name: string): string[] => [
		formatSeconds(seconds),
		formatSeconds(cpuSeconds),
		formatBytes(peakBytes),
		name,
	];
	const excess = baseline.exceedsMemory ? ', which may run out of memory' : '';
	const rows = [
		row(baselineSeconds, baseline, `the project's own${excess}`),
		row(wallSeconds, plan, `as planned, with ${plural(plan.shards.length, 'shard')}`),
	];
	const machine = `${plural(limits.jobs, 'job')} and ${formatBytes(limits.memory)}`;
	return [
		heading(`A clean build, simulated for ${machine}:`),
		...table(['wall time', 'CPU time', 'peak memory', 'build'], rows, 'rrrl'),
	];
}

export function gainLines({baselineSeconds, wallSeconds, gains}: Outlook): Line[] {
	const saved = baselineSeconds - wallSeconds;
	if (Math.abs(saved) < leastSeconds) return [heading('The plan saves no time.')];
	const factor = `${(baselineSeconds / wallSeconds).toFixed(1)}x as fast`;
	const total =
		saved > 0
			? `The plan saves ${formatSeconds(saved)} (${factor}):`
			: `The plan takes ${formatSeconds(-saved)} longer:`;
	const parts = gainNames
		.filter(([source]) => Math.abs(gains[source]) >= leastSeconds)
		.map(([source, name]) => {
			const verb = gains[source] > 0 ? 'saved by' : 'lost to';
			return `  ${formatSeconds(Math.abs(gains[source]))} ${verb} ${name}`;
		});
	return [heading(total), ...parts];
}

/** How far the figures can be trusted, and what limits the plan. */
export function certaintyLines(plan: Plan, {range, wallSeconds}: Outlook): Line[] {
	const likely = `${formatSeconds(range.low)} to ${formatSeconds(range.high)}`;
	const loadSeconds = wallSeconds - plan.wallSeconds;
	const bound = formatSeconds(plan.bound.seconds + loadSeconds);
	const heldBack = describeHeldBack(plan);
	return [
		`Expect ${likely}, since the compile times are ${describeBasis(plan)}`,
		fitted(`At those times, no plan beats ${bound}, set by ${describeBound(plan.bound)}`, 0),
		...(heldBack ? [heldBack] : []),
	];
}

/** What the next build costs that a later one does not. */
export function priceLines({price}: Outlook): Line[] {
	const {reconfigureSeconds, recompiles, recompileSeconds} = price;
	const parts: string[] = [];
	if (reconfigureSeconds > 0) parts.push(`about ${formatSeconds(reconfigureSeconds)} to run CMake`);
	if (recompiles > 0) {
		const time = `${formatSeconds(recompileSeconds)} of CPU time`;
		parts.push(`${plural(recompiles, 'finished compile')} to replace (${time})`);
	}
	return parts.length > 0 ? [`Paid once: ${parts.join(', and ')}`] : [];
}
