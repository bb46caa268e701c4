import {type ReactElement, useMemo} from 'react';
import type {JobRecord} from '../../state/history.ts';
import {descending} from '../../support/collections.ts';
import {formatBytes, formatSeconds} from '../../support/text.ts';
import {drawBar} from '../text/chart.ts';
import {nameShortener} from '../text/names.ts';
import {Panel} from './panel.tsx';
import {type Column, Table} from './table.tsx';

type Props = {readonly jobs: JobRecord[]; readonly height: number};

/** The steps of a finished build that took longest, against their forecasts. */
export function LongestCompiles({jobs, height}: Props): ReactElement {
	const rows = useMemo(() => descending(jobs, job => job.seconds).slice(0, height), [jobs, height]);
	const {shorten} = useMemo(() => nameShortener(rows.map(({name}) => name)), [rows]);
	const longest = rows[0]?.seconds ?? 0;
	const figure = {width: 8, align: 'right'} as const;
	const columns: Array<Column<JobRecord>> = [
		{header: 'compile', width: 24, grow: 3, text: ({name}, cells) => shorten(name, cells)},
		{
			header: 'time',
			width: 10,
			grow: 1,
			text: ({seconds}, cells) => drawBar(seconds / longest, cells),
			tone: () => 'good',
		},
		{...figure, header: 'measured', text: ({seconds}) => formatSeconds(seconds)},
		{
			...figure,
			header: 'forecast',
			text: job => (job.predictedSeconds ? formatSeconds(job.predictedSeconds) : ''),
		},
		{...figure, header: 'memory', text: ({peakBytes}) => (peakBytes ? formatBytes(peakBytes) : '')},
	];
	return (
		<Panel title="The longest compiles" height={height}>
			<Table columns={columns} rows={rows} />
		</Panel>
	);
}
