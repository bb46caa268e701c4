import type {ReactElement} from 'react';
import {placeOf} from '../../lists/describe.ts';
import type {Job} from '../../plan/types.ts';
import {clamp, largest, minBy, range} from '../../support/collections.ts';
import {formatBytes, formatSeconds, plural, sparkline} from '../../support/text.ts';
import {tableNotices} from '../../workspace/notices.ts';
import {Lines, type Size} from '../components/lines.tsx';
import {wrapped} from '../pages.ts';
import {fixedCount, jobsOfRow, plannerRows, type Row, selectedRow} from '../planner-model.ts';
import type {State} from '../state.ts';
import {accent, bar, fit, pad, selected, strong, subdued, windowAround} from '../theme.ts';
import {forecastHeight, forecastLines} from './forecast.ts';

function countLabel(state: State, row: Row): string {
	if (row.kind === 'table') return row.table.format;
	if (row.kind === 'skipped') return 'whole';
	const fixed = fixedCount(state.planning!, row);
	if (fixed !== undefined) return `‹ ${fixed} ›`;
	const jobs = jobsOfRow(state.plan!, row);
	const shards = jobs.filter(({kind}) => kind === 'shard').length;
	return shards > 0
		? `auto ${shards}`
		: jobs.some(job => job.source?.pieces)
			? `own ${jobs.length}`
			: 'whole';
}

function listPane(state: State, {width, height}: Size): string[] {
	const {row: cursor, shard, filter} = state.views[0]!;
	const rows = plannerRows(state);
	const current = Math.min(cursor, rows.length - 1);
	const figures = (size: string, count: string): string =>
		`${size.padStart(6)} ${count.padStart(8)}`;
	const lines = windowAround(rows, current, height - 1).map(([row, index]) => {
		const text = `${index === current ? '›' : ' '}${fit(row.label, width - 16, 'start')}${figures(row.size > 0 ? String(row.size) : '', countLabel(state, row))}`;
		return index === current && shard === undefined
			? selected(text)
			: row.kind === 'skipped'
				? subdued(text)
				: text;
	});
	const title = filter ? `Lists with ${filter}` : `Lists by ${state.sort}`;
	return [
		strong(fit(` ${title}`, width - 15)) + subdued(figures('inst', 'shards')),
		...(rows.length > 0 ? lines : [subdued(' Nothing matches')]),
	];
}

function curveLine({curve}: State, row: Row, width: number): string {
	if (
		!curve ||
		curve.counts.length < 2 ||
		curve.list !== (row.kind === 'list' ? row.list.name : undefined)
	)
		return '';
	const best = minBy(range(curve.counts.length), index => curve.seconds[index]!)!;
	const label = width >= 52 ? 'wall by shard count' : 'wall';
	return `${subdued(`${label} ${curve.counts[0]}`)} ${accent(sparkline(curve.seconds, 0.9 * curve.seconds[best]!))} ${subdued(`${curve.counts.at(-1)}  best`)} ${curve.counts[best]}`;
}

function shardPane(state: State, {width, height}: Size): string[] {
	const {planning, plan, views} = state;
	const row = selectedRow(state);
	if (!row) return [];
	if (row.kind === 'skipped')
		return [
			strong('Left whole'),
			...wrapped([`${placeOf(planning!.project.root, row.entry)}: ${row.entry.reason}`], width),
		];
	if (row.kind === 'table') {
		const notes = !row.table.isBuiltByProject ? [] : tableNotices(planning!);
		return [
			strong(plural(row.table.rows, 'row')),
			...wrapped(['Enter shows them; o opens their grid.', '', ...notes], width),
		];
	}
	const jobs = jobsOfRow(plan!, row);
	if (jobs.length === 0)
		return wrapped(
			[
				planning!.project.tables.length > 0
					? 'Nothing here gains from shards.'
					: 'No lists found. If yours go to a registrar of another name, add it to the config: shard-tui init',
			],
			width,
		);
	const longest = largest(jobs, job => job.seconds);
	const cursor =
		views[0]!.shard === undefined ? undefined : Math.min(views[0]!.shard, jobs.length - 1);
	const line = ([job, index]: [Job, number]): string => {
		const name = `${index === cursor ? '›' : ' '}${job.kind === 'whole' ? 'file' : String(index + 1).padStart(4)}`;
		const time = `${job.basis === 'measured' ? '' : '~'}${formatSeconds(job.seconds)}`;
		const figures = `${job.items.length === 0 ? 'empty' : String(job.items.length).padStart(5)}${time.padStart(8)}${formatBytes(job.bytes).padStart(8)}`;
		return `${index === cursor ? selected(name) : subdued(name)} ${bar(job.seconds / longest, width - 27, job.setupSeconds / longest)}${figures}`;
	};
	const title = `${plural(jobs.length, 'compile')}, ${planning!.choices.strategy ?? 'balanced'}`;
	const legend = width >= 44 ? '░ set-up  ~ not measured' : '░ set-up';
	const bars = windowAround(jobs, cursor ?? 0, height - 2).map(line);
	return [
		strong(fit(title, width - legend.length)) + subdued(legend),
		...range(height - 2).map(index => bars[index] ?? ''),
		curveLine(state, row, width),
	];
}

export function Planner({state, width, height}: Size & {readonly state: State}): ReactElement {
	const paneHeight = height - forecastHeight - 2;
	const leftWidth = clamp(Math.floor(width / 2), 30, 90);
	const left = listPane(state, {width: leftWidth, height: paneHeight});
	const right = shardPane(state, {width: width - leftWidth - 3, height: paneHeight});
	const rule = (joint: string): string =>
		subdued(`${'─'.repeat(leftWidth + 1)}${joint}${'─'.repeat(width - leftWidth - 2)}`);
	const panes = range(paneHeight).map(
		index => `${pad(left[index] ?? '', leftWidth)} ${subdued('│')} ${right[index] ?? ''}`,
	);
	return <Lines lines={[rule('┬'), ...panes, rule('┴'), ...forecastLines(state, width)]} />;
}
