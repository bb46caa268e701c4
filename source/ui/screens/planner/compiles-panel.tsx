import {type ReactElement, useMemo} from 'react';
import type {Job} from '../../../plan/types.ts';
import {largest, sum} from '../../../support/collections.ts';
import {formatBytes, formatCount, formatSeconds, plural} from '../../../support/text.ts';
import {Panel} from '../../components/panel.tsx';
import {type Column, Table} from '../../components/table.tsx';
import {useSession} from '../../session.ts';
import {drawBar} from '../../text/chart.ts';
import {compileNamer} from '../../text/compiles.ts';

type Props = {readonly jobs: Job[]; readonly cursor: number | undefined; readonly width: number};

/** The planned compiles of the selected row, longest first. */
export function CompilesPanel({jobs, cursor, width}: Props): ReactElement {
	const {plan} = useSession().state.preview;
	const nameOf = useMemo(() => compileNamer(plan), [plan]);
	const longest = largest(jobs, job => job.seconds);
	const shards = sum(jobs, job => Number(job.kind === 'shard'));
	const others = jobs.length - shards;

	const columns: Array<Column<Job>> = [
		{header: 'compile', width: 12, grow: 2, cut: 'middle', text: nameOf},
		{
			header: '█ code ▒ headers',
			width: 16,
			grow: 1,
			rank: 1,
			text: (job, cells) =>
				drawBar(job.seconds / longest, cells, (job.seconds - job.setupSeconds) / longest),
			isBar: true,
			tone: () => 'accent',
		},
		{
			header: 'time',
			width: 7,
			align: 'right',
			text: job => `${job.basis === 'measured' ? '' : '~'}${formatSeconds(job.seconds)}`,
		},
		{header: 'memory', width: 7, align: 'right', text: job => formatBytes(job.bytes)},
		{header: 'instances', width: 9, align: 'right', text: job => formatCount(job.items.length)},
	];
	const counts = [
		shards > 0 && plural(shards, 'shard'),
		others > 0 && plural(others, 'whole file'),
	];
	return (
		<Panel width={width} title="Planned compiles" summary={counts.filter(Boolean).join(', ')}>
			<Table columns={columns} rows={jobs} cursor={cursor} whenEmpty="None for this row." />
		</Panel>
	);
}
