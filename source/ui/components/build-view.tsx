import {type ReactElement, useMemo} from 'react';
import type {BuildProgress} from '../../actions/build/progress.ts';
import {descending} from '../../support/collections.ts';
import {formatBytes, formatCount, formatSeconds} from '../../support/text.ts';
import {drawBar} from '../text/chart.ts';
import {nameShortener} from '../text/names.ts';
import {liveTimeline, type Timeline} from '../text/timelines.ts';
import type {Tone} from '../theme.ts';
import {useSize} from './area.tsx';
import type {LegendProps} from './legend.tsx';
import {Line} from './line.tsx';
import {Panel} from './panel.tsx';
import {SchedulePanel, useScheduleHeight} from './schedule-panel.tsx';
import {type Column, Table} from './table.tsx';

type Props = {readonly progress: BuildProgress | undefined; readonly original?: Timeline};

/** A compile that runs, or without `elapsed` one that waits. */
type Compile = {name: string; predicted?: number; elapsed?: number; bytes?: number};

const legend: LegendProps = {
	meanings: [
		['marked', 'done'],
		['running', 'running'],
		['rest', 'forecast'],
	],
	tone: 'accent',
};
/** A compile that takes this much longer than its forecast is worth a look. */
const overrun = 1.2;

/** A build as it runs: its schedule filling in, and the compiles that run now. */
export function BuildView({progress, original}: Props): ReactElement {
	const {height} = useSize();
	const timelines = useMemo(
		() => [original, progress && liveTimeline(progress)].filter(each => each !== undefined),
		[original, progress],
	);
	const scheduleHeight = useScheduleHeight(timelines, Math.floor(height * 0.6));
	if (!progress)
		return (
			<Panel title="Building">
				<Line tone="subdued">The shards are being made ready for ninja.</Line>
			</Panel>
		);

	const {finished, total, elapsed, secondsLeft, running, waiting} = progress;
	const rows: Compile[] = [
		...descending(running, job => job.elapsed),
		...waiting.slice(0, height).map(({name, seconds}) => ({name, predicted: seconds})),
	];
	const steps =
		total > 0 ? `${formatCount(finished)}/${formatCount(total)} done` : 'ninja is starting';
	const time = `${formatSeconds(elapsed)} so far, about ${formatSeconds(secondsLeft)} left`;
	return (
		<>
			<SchedulePanel
				title="Building"
				summary={`${steps}, ${time}`}
				timelines={timelines}
				legend={legend}
				height={scheduleHeight}
			/>
			<Panel
				title="Running now"
				summary={`${formatBytes(progress.bytes)} in all`}
				height={height - scheduleHeight}
			>
				<Table columns={columnsFor(rows)} rows={rows} />
			</Panel>
		</>
	);
}

function columnsFor(compiles: Compile[]): Array<Column<Compile>> {
	const {shorten} = nameShortener(compiles.map(({name}) => name));
	const whileRunning =
		(tone: Tone) =>
		({elapsed}: Compile): Tone =>
			elapsed === undefined ? 'subdued' : tone;
	const figure = {width: 8, align: 'right', tone: whileRunning('plain')} as const;
	return [
		{
			header: 'compile',
			width: 24,
			grow: 3,
			text: ({name}, cells) => shorten(name, cells),
			tone: whileRunning('plain'),
		},
		{header: 'progress', width: 10, grow: 1, text: drawProgress, tone: whileRunning('accent')},
		{
			...figure,
			header: 'so far',
			text: ({elapsed}) => (elapsed === undefined ? '' : formatSeconds(elapsed)),
			tone: ({elapsed = 0, predicted = Infinity}) =>
				elapsed > overrun * predicted ? 'warning' : 'plain',
		},
		{
			...figure,
			header: 'forecast',
			text: ({predicted}) => (predicted ? formatSeconds(predicted) : ''),
		},
		{...figure, header: 'memory', text: ({bytes}) => (bytes ? formatBytes(bytes) : '')},
	];
}

function drawProgress({elapsed, predicted}: Compile, cells: number): string {
	if (elapsed === undefined) return 'waiting';
	return predicted ? drawBar(1, cells, elapsed / predicted) : '';
}
