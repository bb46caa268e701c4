import type {BuildRecord, JobRecord} from '../state/history.ts';
import {descending, largest, range, sum} from '../support/collections.ts';
import {
	formatBytes,
	formatPercent,
	formatSeconds,
	plural,
	shortenMiddle,
	sparkline,
} from '../support/text.ts';
import {type Analysis, analyse, endOf} from './analysis.ts';

/** A part of a report, before it is laid out as text or Markdown. A table's last column holds names. */
export type Section = {title: string; lines?: string[]; chart?: string[]; table?: string[][]};

const rowsShown = 8;
const lanesShown = 16;

export function headline(record: BuildRecord): string {
	const verb = {done: 'Built', failed: 'Failed after', interrupted: 'Interrupted after'}[
		record.status
	];
	if (record.status === 'done' && record.jobs.length === 0)
		return `Nothing to build (${formatSeconds(record.wallSeconds)})`;
	const predicted =
		record.status === 'done' && record.predictedSeconds
			? `, predicted ${formatSeconds(record.predictedSeconds)}`
			: '';
	const dropped = record.dropped > 0 ? `; ${plural(record.dropped, 'instance')} turned off` : '';
	return `${verb} ${plural(record.jobs.length, 'job')} in ${formatSeconds(record.wallSeconds)}${predicted}${dropped}`;
}

export function reportSections(
	record: BuildRecord,
	width: number,
	earlier?: BuildRecord,
): Section[] {
	if (record.jobs.length === 0) return [];
	const analysis = analyse(record);
	const optional = (value: number | null | undefined, format: (value: number) => string): string =>
		value ? format(value) : '-';
	const {trace, memory, instances} = record;
	const sections: Array<Section | false | undefined> = [
		{title: 'Summary', lines: summary(record, analysis)},
		{
			title: 'Timeline by job slot (▓ on the critical path)',
			chart: timeline(record, analysis, width),
		},
		memory.length > 1 && {
			title: `Memory over time (peak ${formatBytes(largest(memory, bytes => bytes))})`,
			chart: [`    ${sparkline(resample(memory, width - 4))}`],
		},
		{
			title: 'Slowest files by weighted time',
			table: [
				['weighted', 'time', 'predicted', 'memory', 'object', 'file'],
				...descending(record.jobs, job => analysis.weighted.get(job)!)
					.slice(0, rowsShown)
					.map(job => [
						formatSeconds(analysis.weighted.get(job)!),
						formatSeconds(job.seconds),
						optional(job.predictedSeconds, formatSeconds),
						optional(job.peakBytes, formatBytes),
						optional(job.objectBytes, formatBytes),
						job.name,
					]),
			],
		},
		{
			title: `Critical path (${plural(analysis.criticalPath.length, 'job')}, longest shown)`,
			table: [
				['start', 'time', 'file'],
				...descending(analysis.criticalPath, job => job.seconds)
					.slice(0, rowsShown / 2)
					.sort((a, b) => a.start - b.start)
					.map(job => [formatSeconds(job.start), formatSeconds(job.seconds), job.name]),
			],
		},
		instances.length > 0 && {
			title: 'Costliest rows (fitted; --trace tells rows of one shard apart)',
			table: [
				['time', 'row'],
				...instances
					.slice(0, rowsShown)
					.map(({seconds, place, name}) => [
						formatSeconds(seconds),
						`${place.replace(/.*\//, '')} ${name.replace(/^.*? row \d+: /, '')}`,
					]),
			],
		},
		trace &&
			Object.keys(trace.templates).length > 0 && {
				title: 'Costliest templates by self time',
				table: [
					['time', 'template'],
					...Object.entries(trace.templates)
						.slice(0, rowsShown)
						.map(([name, seconds]) => [formatSeconds(seconds), name]),
				],
			},
		earlier && comparison(record, earlier),
	];
	return sections.filter(section => typeof section === 'object');
}

const cpuOf = (record: BuildRecord): number =>
	sum(record.jobs, job => job.cpuSeconds ?? job.seconds);

function summary(
	record: BuildRecord,
	{lanes, idleSeconds, startupSeconds, passes, timeError, memoryError}: Analysis,
): string[] {
	const {trace} = record;
	return [
		`CPU ${formatSeconds(cpuOf(record))} in ${plural(Math.max(record.slots, lanes.length), 'slot')}, idle ${formatSeconds(idleSeconds)}, ninja's own time ${formatSeconds(startupSeconds)}, output ${formatBytes(sum(record.jobs, job => job.objectBytes ?? 0))}`,
		passes.length > 0 &&
			`By pass: ${passes.map(([name, seconds]) => `${name} ${formatSeconds(seconds)}`).join(', ')}`,
		trace &&
			trace.frontEndSeconds > 0 &&
			`Front end ${formatSeconds(trace.frontEndSeconds)}, back end ${formatSeconds(trace.backEndSeconds)}`,
		trace && trace.unreadable > 0 && `${plural(trace.unreadable, 'trace')} could not be read`,
		timeError !== undefined &&
			`Median error of the shards' predictions: time ${formatPercent(timeError)}${memoryError === undefined ? '' : `, memory ${formatPercent(memoryError)}`}`,
		record.id === 0 && "Read from ninja's log, which has no CPU or memory figures",
	].filter(line => typeof line === 'string');
}

function timeline(
	{wallSeconds}: BuildRecord,
	{lanes, criticalPath}: Analysis,
	width: number,
): string[] {
	const cells = width - 4;
	const critical = new Set(criticalPath);
	const draw = (lane: JobRecord[]): string => {
		let next = 0;
		let previous: JobRecord | undefined;
		return range(cells)
			.map(cell => {
				const time = ((cell + 0.5) / cells) * wallSeconds;
				while (next < lane.length && endOf(lane[next]!) <= time) next++;
				const job = lane[next] && lane[next]!.start <= time ? lane[next] : undefined;
				const isNew = job !== previous;
				previous = job;
				return job ? (isNew ? '▕' : critical.has(job) ? '▓' : '░') : ' ';
			})
			.join('');
	};
	const rows = lanes
		.slice(0, lanesShown)
		.map((lane, index) => `${String(index + 1).padStart(3)} ${draw(lane)}`);
	const more =
		lanes.length > lanesShown ? [`    and ${plural(lanes.length - lanesShown, 'more slot')}`] : [];
	return [...rows, ...more, `    0${formatSeconds(wallSeconds).padStart(cells - 1)}`];
}

const resample = (values: number[], count: number): number[] =>
	range(count).map(index => {
		const start = Math.floor((index * values.length) / count);
		return largest(
			values.slice(start, Math.max(start + 1, Math.floor(((index + 1) * values.length) / count))),
			value => value,
		);
	});

function comparison(record: BuildRecord, earlier: BuildRecord): Section {
	const row = (name: string, before: number, now: number, format = formatSeconds): string[] => [
		format(before),
		format(now),
		before > 0 ? `${now >= before ? '+' : ''}${formatPercent(now / before - 1)}` : '-',
		shortenMiddle(name, 200),
	];
	const before = new Map(earlier.jobs.map(job => [job.output, job.seconds]));
	const moved = descending(
		record.jobs.filter(job => before.has(job.output)),
		job => Math.abs(job.seconds - before.get(job.output)!),
	);
	const peakOf = ({memory}: BuildRecord): number => largest(memory, bytes => bytes);
	return {
		title: `Against build ${earlier.id}`,
		table: [
			['before', 'now', 'change', 'figure'],
			row('wall time', earlier.wallSeconds, record.wallSeconds),
			row('CPU time', cpuOf(earlier), cpuOf(record)),
			row('peak memory', peakOf(earlier), peakOf(record), formatBytes),
			...moved
				.slice(0, rowsShown / 2)
				.map(job => row(job.name, before.get(job.output)!, job.seconds)),
		],
	};
}
