import {previewPlan} from '../actions/preview.ts';
import {basisShares} from '../plan/explain.ts';
import {instanceJobs} from '../plan/jobs.ts';
import type {Plan} from '../plan/planner.ts';
import type {ScheduledJob} from '../plan/types.ts';
import {formatSeconds, plural} from '../support/text.ts';
import {selectedOutputs} from '../workspace/load.ts';
import {planNotices, turnedOff} from '../workspace/notices.ts';
import {type Outlook, outlookOf} from '../workspace/outlook.ts';
import type {Planning} from '../workspace/planning.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, printJson} from './output.ts';
import {selectionLines} from './text/account.ts';
import {heading, type Line, printSections, warning} from './text/lines.ts';
import {certaintyLines, comparisonLines, compileLines, gainLines, priceLines} from './text/plan.ts';

const compilesShown = 8;

export const plan: Handler<{save?: string; all?: boolean}> = async (options, _operands, signal) => {
	const request = {...options, ...progressOf(signal)};
	const {planning, plan: planned} = await previewPlan(projectOptions(options), request);
	if (options.save) note(`Saved the plan to ${options.save}`);
	const outlook = outlookOf(planning, planned);
	if (options.json) return printJson(planJson(planning, planned, outlook));

	printSections(
		compileLines(planned, options.all ? Infinity : compilesShown),
		...forecastSections(planning, planned, outlook),
		planned.jobs.length > 0 ? [heading(nextStep(planning, outlook))] : [],
	);
};

export function forecastSections(planning: Planning, planned: Plan, outlook: Outlook): Line[][] {
	const {project, choices, limits} = planning;
	const notices = [...planNotices(planning, planned).map(warning), ...selectionLines(choices)];
	if (planned.jobs.length === 0)
		return [project.tables.length > 0 ? [] : ['Nothing to plan; see shard-tui list'], notices];
	return [
		comparisonLines(planned, outlook, limits),
		[...gainLines(outlook), ...certaintyLines(planned, outlook), ...priceLines(outlook)],
		notices,
	];
}

function nextStep({project}: Planning, {probe, commandSeconds}: Outlook): string {
	if (!project.build)
		return 'Next: configure with cmake -G Ninja, so that the real flags are known';
	const build = `shard-tui build with these options, about ${formatSeconds(commandSeconds)}`;
	if (!probe) return `Next: ${build}`;
	const work = `${plural(probe.compiles, 'small compile')}, about ${formatSeconds(probe.seconds)}`;
	return `Next: shard-tui costs --probe replaces the guesses (${work}); then shard-tui build`;
}

export function planJson(planning: Planning, planned: Plan, outlook: Outlook): object {
	const {limits, costs, choices, project} = planning;
	const withInstances = new Set(instanceJobs(planned));
	const {schedule, bound} = planned;
	return {
		shards: schedule.filter(({job}) => withInstances.has(job)).map(jobJson),
		otherJobs: schedule.filter(({job}) => !withInstances.has(job)).map(jobJson),
		wallSeconds: outlook.wallSeconds,
		range: outlook.range,
		basis: basisShares(planned),
		cpuSeconds: planned.cpuSeconds,
		peakBytes: Math.round(planned.peakBytes),
		lowerBoundSeconds: bound.seconds + costs.startupSeconds,
		lowerBoundCause: bound.cause,
		unshardedWallSeconds: outlook.baselineSeconds,
		unshardedCpuSeconds: outlook.baseline.cpuSeconds,
		baselineExceedsMemory: outlook.baseline.exceedsMemory,
		gains: outlook.gains,
		price: outlook.price,
		commandSeconds: outlook.commandSeconds,
		heldBack: planned.heldBack,
		probe: outlook.probe,
		jobs: planned.slots,
		memoryBytes: limits.memory,
		only: choices.only,
		dropped: turnedOff(planning),
		notices: planNotices(planning, planned),
		outputs: selectedOutputs(project),
	};
}

function jobJson({job, slot, start, end}: ScheduledJob): object {
	const {items, seconds, bytes, target, kind, name, basis, doubt, output} = job;
	const figures = {instances: items.length, seconds, peakBytes: Math.round(bytes)};
	return {...figures, target, kind, name, output, basis, doubt, slot, start, end};
}
