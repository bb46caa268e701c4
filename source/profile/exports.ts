import type {BuildRecord} from '../state/history.ts';
import {largest} from '../support/collections.ts';
import {columns, printable, shortenMiddle} from '../support/text.ts';
import {analyse} from './analysis.ts';
import type {Row, Section, Table} from './section.ts';

const indent = '  ';
const narrowestName = 20;
const longestMarkdownName = 160;

export function sectionLines({lines = [], chart = [], table}: Section, width: number): string[] {
	const text = [...lines, ...(table ? tableLines(table, width - indent.length) : [])];
	return [...text.map(line => indent + printable(line)), ...chart];
}

function tableLines({heading, rows}: Table, width: number): string[] {
	const all = [heading, ...rows];
	const alignment = `${'r'.repeat(heading.figures.length)}l`;
	const [figureColumns = ''] = columns(
		all.map(({figures}) => figures),
		alignment,
	);
	const nameWidth = Math.max(narrowestName, width - figureColumns.length - 2);
	const cells = all.map(({figures, name}) => [...figures, shortenMiddle(name, nameWidth)]);
	return columns(cells, alignment);
}

export const asText = (title: string, sections: Section[], width: number): string =>
	[
		title,
		...sections.map(section => [section.title, ...sectionLines(section, width)].join('\n')),
	].join('\n\n');

export function asMarkdown(title: string, sections: Section[]): string {
	const parts = sections.map(section => [`#### ${section.title}`, '', ...markdownBody(section)]);
	return [`### ${title}`, ...parts.map(lines => lines.join('\n'))].join('\n\n');
}

function markdownBody({lines = [], chart, table}: Section): string[] {
	const items = lines.map(line => `- ${printable(line).replaceAll(/[\\`*_<>[\]]/g, '\\$&')}`);
	// A table right after a list would be part of its last item.
	const gap = items.length > 0 && table ? [''] : [];
	return [
		...items,
		...gap,
		...(chart ? ['```text', ...chart, '```'] : []),
		...(table ? markdownTable(table) : []),
	];
}

function markdownTable({heading, rows}: Table): string[] {
	const line = ({figures, name}: Row): string => `| ${[...figures, name].join(' | ')} |`;
	return [
		line(heading),
		line({figures: heading.figures.map(() => '--:'), name: ':--'}),
		...rows.map(({figures, name}) => line({figures, name: codeSpan(name)})),
	];
}

/** A code span keeps a C++ name's brackets and underscores from becoming markup. */
function codeSpan(text: string): string {
	const shown = shortenMiddle(printable(text).replaceAll('\n', ' '), longestMarkdownName);
	const fence = '`'.repeat(1 + largest(shown.match(/`+/g) ?? [], run => run.length));
	return `${fence} ${shown.replaceAll('|', '\\|')} ${fence}`;
}

export function asJson(record: BuildRecord): object {
	const {weighted, slots, criticalPath, idleSeconds, passes} = analyse(record);
	const slotOf = new Map(slots.flatMap((jobs, slot) => jobs.map(job => [job, slot] as const)));
	return {
		...record,
		jobs: record.jobs.map(job => ({
			...job,
			slot: slotOf.get(job),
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
	const slots = analyse(record).slots.flatMap((jobs, index) => [
		{name: 'thread_name', ph: 'M', pid: 1, tid: index + 1, args: {name: `slot ${index + 1}`}},
		...jobs.map(({name, kind = 'other', start, seconds, ...args}) => ({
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
