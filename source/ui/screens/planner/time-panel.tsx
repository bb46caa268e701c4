import {type ReactElement, useMemo} from 'react';
import type {Choices} from '../../../model/choices.ts';
import {clamp, largest, sum} from '../../../support/collections.ts';
import {formatCount, formatPercent, formatSeconds} from '../../../support/text.ts';
import type {Account, Tally} from '../../../workspace/account.ts';
import {choicesOf} from '../../../workspace/load.ts';
import {Panel} from '../../components/panel.tsx';
import {type Column, Table} from '../../components/table.tsx';
import {fixedCount} from '../../hooks/use-choices.ts';
import {useSession} from '../../session.ts';
import type {Scope} from '../../state.ts';
import {drawBar} from '../../text/chart.ts';
import {nameShortener} from '../../text/names.ts';
import type {Tone} from '../../theme.ts';
import type {Row, Work} from './rows.ts';
import type {Rows} from './use-rows.ts';

type Props = Readonly<Rows> & {
	readonly scope: Scope;
	readonly cursor: number;
	readonly width: number;
};

/** Where the build's time goes: by target, or by list. */
export function TimePanel({scope, rows, order, planned, cursor, width}: Props): ReactElement {
	const {preview, selection, view} = useSession().state;
	const names = useMemo(() => nameShortener(rows.filter(isPart).map(row => row.name)), [rows]);
	const dearest = useMemo(() => largest(rows.filter(isPart), row => row.cpuSeconds), [rows]);
	// A count shows as soon as it is typed, before its plan is ready.
	const choices = choicesOf(preview.planning.project, selection.options.overrides ?? {});

	const columns: Array<Column<Row>> = [
		{
			header: cells => `${nameHeader(scope, view.filter, names.pattern(cells))}, by ${order}`,
			width: clamp(names.longest, 20, 27),
			grow: 3,
			text: (row, cells) => (isPart(row) ? names.shorten(row.name, cells) : row.name),
			cut: 'start',
			tone: nameTone,
		},
		{
			header: '█ improvable',
			width: 12,
			grow: 1,
			text: (row, cells) => barOf(row, Math.max(dearest, row.cpuSeconds), cells),
			isBar: true,
			tone: () => 'original',
		},
		figure('CPU time', row => (row.cpuSeconds > 0 ? formatSeconds(row.cpuSeconds) : '')),
		{...figure('planned', row => plannedTime(planned(row))), tone: () => 'accent'},
		{...figure('files', row => countOrNothing(row.compiles)), rank: 2},
		{...figure('instances', row => countOrNothing(row.instances)), rank: 1},
		{
			...figure('shards', row => shardsLabel(row, planned(row), choices)),
			width: choices.strategy === 'modulo' ? 11 : 9,
		},
	];
	const tally = tallyOf(scope, preview.account);
	return (
		<Panel
			width={width}
			title={scope.kind === 'target' ? scope.name || 'sources' : 'Where the time goes'}
			summary={tally && describeShare(tally)}
			aside={rows.length > 0 ? `${cursor + 1}/${rows.length}` : undefined}
		>
			<Table
				columns={columns}
				rows={rows}
				cursor={cursor}
				isIdle={view.compile !== undefined}
				whenEmpty={
					view.filter ? 'Nothing matches. Esc clears the filter.' : 'There are no lists here.'
				}
			/>
		</Panel>
	);
}

/** Not a total of other rows. */
const isPart = ({kind}: Row): boolean => kind !== 'all' && kind !== 'causes';

const barOf = ({cpuSeconds, improvableSeconds}: Row, fullSeconds: number, cells: number): string =>
	drawBar(cpuSeconds / fullSeconds, cells, improvableSeconds / fullSeconds);

const figure = (header: string, text: (row: Row) => string): Column<Row> => ({
	header,
	width: header.length,
	align: 'right',
	text,
});

function nameHeader(scope: Scope, filter: string, pattern: string | undefined): string {
	if (filter !== '') return `/${filter}`;
	return pattern ?? (scope.kind === 'targets' ? 'target' : 'list');
}

function nameTone({kind}: Row): Tone {
	if (kind === 'all') return 'strong';
	return kind === 'causes' || kind === 'file' ? 'subdued' : 'plain';
}

const countOrNothing = (count: number): string => (count > 0 ? formatCount(count) : '');

const plannedTime = ({jobs, cpuSeconds}: Work): string =>
	jobs.length > 0 ? formatSeconds(cpuSeconds) : '';

const shardsIn = ({jobs}: Work): number => sum(jobs, job => Number(job.kind === 'shard'));

function shardsLabel(row: Row, work: Work, choices: Choices): string {
	if (row.kind === 'table') return row.table.format;
	if (row.kind === 'causes' || row.kind === 'file') return '';
	const isCountable = row.kind === 'all' || row.kind === 'list';
	const fixed = isCountable
		? fixedCount(choices, row.kind === 'list' ? row.name : undefined)
		: undefined;
	// Under modulo the total is not what was fixed, which is the count for each file.
	if (fixed !== undefined)
		return choices.strategy === 'modulo' ? `‹ ${fixed} › each` : `‹ ${fixed} ›`;
	const shards = shardsIn(work);
	if (shards === 0) return 'none';
	return isCountable ? `auto ${shards}` : String(shards);
}

const tallyOf = (scope: Scope, account: Account): Tally | undefined =>
	scope.kind === 'target' ? account.targets.find(({name}) => name === scope.name) : account;

function describeShare({all, improvable}: Tally): string | undefined {
	if (all.seconds === 0) return undefined;
	const share = formatPercent(improvable.seconds / all.seconds);
	return `${share} can be improved: ${formatCount(improvable.compiles)} of ${formatCount(all.compiles)} files`;
}
