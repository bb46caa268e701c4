import type {BuildRecord, JobRecord} from '../state/history.ts';
import {descending} from '../support/collections.ts';
import {formatBytes, formatSeconds, plural} from '../support/text.ts';
import {type Analysis, analyse, peakBytesOf} from './analysis.ts';
import {memoryChart, timeline} from './charts.ts';
import {comparison} from './comparison.ts';
import {row, rowsShown, type Section} from './section.ts';
import {summaryLines} from './summary.ts';

export type {Section} from './section.ts';

const overBudgetShown = 50;

export function reportSections(
	record: BuildRecord,
	width: number,
	earlier?: BuildRecord,
): Section[] {
	if (record.jobs.length === 0) return [];
	const analysis = analyse(record);
	const sections = [
		{title: 'Summary', lines: summaryLines(record, analysis)},
		{
			title: 'Timeline by job slot (▓ on the critical path)',
			chart: timeline(record, analysis, width),
		},
		memorySection(record, width),
		slowestFiles(analysis),
		criticalPath(analysis),
		costliestRows(record),
		costliestTemplates(record),
		earlier && comparison(record, earlier),
	];
	return sections.filter(section => section !== undefined);
}

export function overBudgetSection(jobs: JobRecord[]): Section {
	const rows = jobs
		.slice(0, overBudgetShown)
		.map(job => row([formatSeconds(job.seconds), ifKnown(job.peakBytes, formatBytes)], job.name));
	return {
		title: `Over budget: ${jobs.length}`,
		table: {heading: row(['time', 'memory'], 'file'), rows},
	};
}

const ifKnown = (value: number | null | undefined, format: (value: number) => string): string =>
	value ? format(value) : '-';

function memorySection(record: BuildRecord, width: number): Section | undefined {
	if (record.memory.length < 2) return undefined;
	const title = `Memory over time (peak ${formatBytes(peakBytesOf(record))})`;
	return {title, chart: memoryChart(record, width)};
}

function slowestFiles({weighted}: Analysis): Section {
	const slowest = descending(weighted, ([, seconds]) => seconds).slice(0, rowsShown);
	const rows = slowest.map(([job, weightedSeconds]) => {
		const figures = [
			formatSeconds(weightedSeconds),
			formatSeconds(job.seconds),
			ifKnown(job.predictedSeconds, formatSeconds),
			ifKnown(job.peakBytes, formatBytes),
			ifKnown(job.objectBytes, formatBytes),
		];
		return row(figures, job.name);
	});
	const heading = row(['weighted', 'time', 'predicted', 'memory', 'object'], 'file');
	return {title: 'Slowest files by weighted time', table: {heading, rows}};
}

function criticalPath({criticalPath: jobs}: Analysis): Section {
	const longest = descending(jobs, job => job.seconds).slice(0, rowsShown / 2);
	const rows = longest
		.sort((a, b) => a.start - b.start)
		.map(job => row([formatSeconds(job.start), formatSeconds(job.seconds)], job.name));
	return {
		title: `Critical path (${plural(jobs.length, 'job')}, longest shown)`,
		table: {heading: row(['start', 'time'], 'file'), rows},
	};
}

function costliestRows({instances}: BuildRecord): Section | undefined {
	if (instances.length === 0) return undefined;
	const rows = instances.slice(0, rowsShown).map(({seconds, place, name}) => {
		const shortName = `${place.replace(/.*\//, '')} ${name.replace(/^.*? row \d+: /, '')}`;
		return row([formatBrief(seconds)], shortName);
	});
	return {
		title: 'Costliest rows (fitted; --trace tells rows of one shard apart)',
		table: {heading: row(['time'], 'row'), rows},
	};
}

function costliestTemplates({trace}: BuildRecord): Section | undefined {
	const templates = descending(Object.entries(trace?.templates ?? {}), ([, seconds]) => seconds);
	if (templates.length === 0) return undefined;
	const rows = templates
		.slice(0, rowsShown)
		.map(([name, self]) =>
			row([formatBrief(self), ifKnown(trace?.inclusive?.[name], formatBrief)], name),
		);
	return {
		title: 'Costliest templates by self time',
		table: {heading: row(['self', 'inclusive'], 'template'), rows},
	};
}

/** A template often takes less than a tenth of a second. */
function formatBrief(seconds: number): string {
	if (seconds >= 0.9995) return formatSeconds(seconds);
	return `${(seconds * 1000).toFixed(seconds < 0.00995 ? 1 : 0)}ms`;
}
