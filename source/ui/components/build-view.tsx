import {type ReactElement, useMemo} from 'react';
import type {BuildProgress} from '../../actions/build/progress.ts';
import {descending} from '../../support/collections.ts';
import {formatBytes, formatCount, formatSeconds} from '../../support/text.ts';
import {drawBar, glyphs} from '../text/chart.ts';
import {nameShortener} from '../text/names.ts';
import {liveTimeline, type Timeline} from '../text/timelines.ts';
import {useSize} from './area.tsx';
import {Line} from './line.tsx';
import {Panel} from './panel.tsx';
import {SchedulePanel, useScheduleHeight} from './schedule-panel.tsx';
import {type Column, Table} from './table.tsx';

type Props = {readonly progress: BuildProgress | undefined; readonly original?: Timeline};

type Running = BuildProgress['running'][number];

const legend = `${glyphs.marked} done  ${glyphs.running} running  ${glyphs.rest} forecast`;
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

	const {finished, total, elapsed, secondsLeft, running} = progress;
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
				<Table columns={columnsFor(running)} rows={descending(running, job => job.elapsed)} />
			</Panel>
		</>
	);
}

function columnsFor(running: Running[]): Array<Column<Running>> {
	const {shorten} = nameShortener(running.map(({name}) => name));
	return [
		{header: 'compile', width: 24, grow: 3, text: ({name}, cells) => shorten(name, cells)},
		{
			header: 'progress',
			width: 10,
			grow: 1,
			text: ({elapsed, predicted}, cells) =>
				predicted ? drawBar(1, cells, elapsed / predicted) : '',
			tone: () => 'accent',
		},
		{
			header: 'so far',
			width: 7,
			align: 'right',
			text: ({elapsed}) => formatSeconds(elapsed),
			tone: ({elapsed, predicted = Infinity}) =>
				elapsed > overrun * predicted ? 'warning' : 'plain',
		},
		{
			header: 'forecast',
			width: 8,
			align: 'right',
			text: ({predicted}) => (predicted ? formatSeconds(predicted) : ''),
		},
		{header: 'memory', width: 8, align: 'right', text: ({bytes}) => formatBytes(bytes)},
	];
}
