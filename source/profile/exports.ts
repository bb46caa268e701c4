import type {BuildRecord} from '../state/history.ts';
import {columns, printable, shortenMiddle} from '../support/text.ts';
import {analyse} from './analysis.ts';
import type {Section} from './report.ts';

const alignment = (table: string[][]): string => `${'r'.repeat(table[0]!.length - 1)}l`;

export function sectionLines({lines = [], chart = [], table}: Section, width: number): string[] {
	const figuresWidth = table
		? columns(
				table.map(row => row.slice(0, -1)),
				alignment(table),
			)[0]!.length + 4
		: 0;
	const fitted = table?.map(row =>
		row.with(-1, shortenMiddle(row.at(-1)!, Math.max(20, width - figuresWidth))),
	);
	return [
		...[...lines, ...(fitted ? columns(fitted, alignment(fitted)) : [])].map(line => `  ${line}`),
		...chart,
	];
}

export const asText = (title: string, sections: Section[], width: number): string =>
	[
		title,
		...sections.map(section => [section.title, ...sectionLines(section, width)].join('\n')),
	].join('\n\n');

/** A code span keeps a C++ name's brackets and underscores from becoming markup. */
function codeSpan(text: string): string {
	const shown = shortenMiddle(printable(text).replaceAll('\n', ' '), 160);
	const fence = '`'.repeat(1 + Math.max(0, ...(shown.match(/`+/g) ?? []).map(run => run.length)));
	return `${fence} ${shown.replaceAll('|', '\\|')} ${fence}`;
}

export function asMarkdown(title: string, sections: Section[]): string {
	const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
	const body = ({lines, chart, table}: Section): string[] => [
		...(lines?.map(line => `- ${line.replaceAll(/[\\`*_<>[\]]/g, '\\$&')}`) ?? []),
		...(chart ? ['```text', ...chart, '```'] : []),
		...(table
			? [
					row(table[0]!),
					row(
						alignment(table)
							.split('')
							.map(side => (side === 'r' ? '--:' : ':--')),
					),
					...table.slice(1).map(cells => row(cells.with(-1, codeSpan(cells.at(-1)!)))),
				]
			: []),
	];
	return [
		`### ${title}`,
		...sections.map(section => [`#### ${section.title}`, '', ...body(section)].join('\n')),
	].join('\n\n');
}

export function asJson(record: BuildRecord): object {
	const {weighted, lanes, criticalPath, idleSeconds, passes} = analyse(record);
	const slots = new Map(lanes.flatMap((lane, slot) => lane.map(job => [job, slot] as const)));
	return {
		...record,
		jobs: record.jobs.map(job => ({
			...job,
			slot: slots.get(job),
			weightedSeconds: weighted.get(job),
		})),
		criticalPath: criticalPath.map(job => job.output),
		idleSeconds,
		passSeconds: Object.fromEntries(passes),
	};
}

/** In the Trace Event Format, which Perfetto and chrome://tracing open. */
export function asChromeTrace(record: BuildRecord): object {
	const microseconds = (seconds: number): number => Math.round(seconds * 1e6);
	const slots = analyse(record).lanes.flatMap((lane, index) => [
		{name: 'thread_name', ph: 'M', pid: 1, tid: index + 1, args: {name: `slot ${index + 1}`}},
		...lane.map(({name, kind = 'other', start, seconds, ...args}) => ({
			name,
			cat: kind,
			ph: 'X',
			ts: microseconds(start),
			dur: microseconds(seconds),
			pid: 1,
			tid: index + 1,
			args,
		})),
	]);
	const memory = record.memory.map((bytes, second) => ({
		name: 'memory',
		ph: 'C',
		ts: microseconds(second),
		pid: 1,
		args: {bytes},
	}));
	return {traceEvents: [...slots, ...memory], displayTimeUnit: 'ms'};
}
