import {readProject} from '../actions/open.ts';
import {chosenPlan} from '../actions/plan.ts';
import {describeBasis, describeBound} from '../plan/explain.ts';
import {instanceJobs} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import {forecast} from '../plan/simulate.ts';
import type {Job} from '../plan/types.ts';
import {descending, unique} from '../support/collections.ts';
import {columns, formatBytes, formatSeconds, plural, shortenMiddle} from '../support/text.ts';
import {selectedOutputs} from '../workspace/load.ts';
import {planNotices, turnedOff} from '../workspace/notices.ts';
import type {Planning} from '../workspace/planning.ts';
import {saveSavedPlan} from '../workspace/saved-plan.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, outputWidth, print, printJson} from './output.ts';

export const plan: Handler<{save?: string}> = async (options, _operands, signal) => {
	const planning = await readProject(projectOptions(options), {signal, onStep: note});
	const planned = chosenPlan(planning, options);
	if (options.save) {
		saveSavedPlan(options.save, planning, planned);
		note(`Saved the plan to ${options.save}`);
	}
	if (options.json) printJson(planJson(planning, planned));
	else print(...planLines(planning, planned));
};

export function planJson(planning: Planning, planned: Plan): object {
	const {limits, costs, workload} = planning;
	const describe = ({items, seconds, bytes, target, kind, name, basis}: Job) => ({
		instances: items.length,
		seconds,
		peakBytes: Math.round(bytes),
		target,
		kind,
		name,
		basis,
	});
	return {
		shards: instanceJobs(planned).map(describe),
		wallSeconds: planned.wallSeconds + costs.startupSeconds,
		cpuSeconds: planned.cpuSeconds,
		lowerBoundSeconds: planned.bound.seconds + costs.startupSeconds,
		lowerBoundCause: planned.bound.cause,
		peakBytes: Math.round(planned.peakBytes),
		unshardedWallSeconds: forecast(workload, new Map(), limits).wallSeconds + costs.startupSeconds,
		jobs: Math.min(limits.jobs, planned.safeJobs),
		memoryBytes: limits.memory,
		dropped: turnedOff(planning),
		notices: planNotices(planning, planned),
		outputs: selectedOutputs(planning.project),
	};
}

const jobsShown = 20;

export function planLines(planning: Planning, planned: Plan): string[] {
	const {limits, costs, workload} = planning;
	if (planned.jobs.length === 0)
		return planning.project.tables.length > 0
			? planNotices(planning, planned)
			: ['No lists found; see shard-tui list'];
	const original = forecast(workload, new Map(), limits);
	const jobs = descending(instanceJobs(planned), job => job.seconds);
	const contents = (job: Job): string =>
		job.kind === 'whole' ? job.name : unique(job.items.map(item => item.list)).join(', ');
	const rows = jobs
		.slice(0, jobsShown)
		.map(job => [
			job.kind,
			String(job.items.length),
			formatSeconds(job.seconds),
			formatBytes(job.bytes),
			job.basis,
			shortenMiddle(contents(job), outputWidth() - 48),
		]);
	const wall = (seconds: number): string => formatSeconds(seconds + costs.startupSeconds);
	return [
		...(rows.length > 0
			? columns([['', 'instances', 'time', 'memory', 'basis', 'contents'], ...rows], 'lrrrll')
			: []),
		...(jobs.length > jobsShown ? [`…and ${jobs.length - jobsShown} shorter ones`] : []),
		'',
		`${plural(planned.shards.length, 'shard')}, simulated at ${plural(limits.jobs, 'job')} from costs that are ${describeBasis(planned)}`,
		`Wall ${wall(original.wallSeconds)} → ${wall(planned.wallSeconds)}   CPU ${formatSeconds(original.cpuSeconds)} → ${formatSeconds(planned.cpuSeconds)}   memory ${formatBytes(planned.peakBytes)} of ${formatBytes(limits.memory)}`,
		shortenMiddle(
			`Lower bound ${wall(planned.bound.seconds)}, set by ${describeBound(planned.bound)}`,
			2 * outputWidth(),
		),
		...planNotices(planning, planned),
	];
}
