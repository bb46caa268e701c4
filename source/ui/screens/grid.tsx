import type {ReactElement} from 'react';
import {generic} from '../../model/architecture.ts';
import {clamp, groupBy, largest, range, sum, unique} from '../../support/collections.ts';
import {plural} from '../../support/text.ts';
import {type Cell, findTable, type Grid, gridOf, type Subject} from '../../workspace/grid.ts';
import type {Planning} from '../../workspace/planning.ts';
import {Lines, type Size} from '../components/lines.tsx';
import {wrapped} from '../pages.ts';
import {currentView, type State, type View} from '../state.ts';
import {fit, selected, strong, subdued, warning, windowAround} from '../theme.ts';
import {forecastHeight, forecastLines} from './forecast.ts';

/** Row 0 and column 0 are the headings, which stand for a whole architecture or precision. */
export const cursorIn = (
	grid: Grid,
	{row, column}: View,
): {arch: string | undefined; precision: string | undefined} => ({
	arch: grid.architectures[column - 1],
	precision: grid.precisions[row - 1],
});

const checkbox = (isOn: boolean, name: string): string => `[${isOn ? 'x' : ' '}] ${name}`;

function explain(
	grid: Grid,
	arch: string | undefined,
	precision: string | undefined,
	cell: Cell | undefined,
): string[] {
	if (!grid.hasOwnCells)
		return [
			'One host pass serves every architecture, so whole rows and columns toggle.',
			'On a precision, - and + fix its shard count and g keeps only generic instances.',
		];
	if (!cell) return ['The exact architecture (*) wins over generic. Precision never falls back.'];
	if (cell.entries.length === 0) return [`No entry for ${precision}: precision never falls back.`];
	return cell.entries.map(({key, arch: own, count, parameters, place}) => {
		const settings =
			count === 0
				? 'off'
				: Object.entries(parameters)
						.map(pair => pair.join('='))
						.join(' ');
		return `${key}: ${settings}, by the ${own === generic && arch !== generic ? 'generic fallback' : `${own} rule`} at ${place}`;
	});
}

export function GridScreen({
	state,
	subject,
	width,
	height,
}: Size & {readonly state: State; readonly subject: Subject | undefined}): ReactElement {
	const {choices, workload} = state.planning!;
	const view = currentView(state);
	const grid = gridOf(state.planning!, subject);
	const {arch, precision} = cursorIn(grid, view);
	const cellWidth = clamp(largest(grid.architectures, name => name.length) + 6, 11, 26);
	const visible = windowAround(
		grid.architectures,
		view.column - 1,
		Math.max(1, Math.floor((width - 34) / cellWidth)),
	);
	const at = (row: number, column: number, text: string, cells: number, isOn = true): string => {
		const isCursor = row === view.row && column === view.column;
		const fitted = fit(`${isCursor ? '›' : ' '}${text}`, cells);
		return isCursor ? selected(fitted) : isOn ? fitted : subdued(fitted);
	};
	const headings = visible.map(([name, index]) =>
		at(
			0,
			index + 1,
			name === generic ? name : checkbox(grid.isArchitectureOn(name), name),
			cellWidth,
		),
	);
	const rows = windowAround(grid.precisions, view.row - 1, height - forecastHeight - 7).map(
		([name, row]) => {
			const cells = visible.map(([architecture, column]) => {
				const {count, isOn, isOverride} = grid.cell(architecture, name);
				return at(
					row + 1,
					column + 1,
					`    ${isOn ? count : 'off'}${isOverride ? '*' : ''}`,
					cellWidth,
					isOn,
				);
			});
			const shards = choices.listShards?.[name];
			const isGeneric = choices.genericOnly?.some(glob => glob === name || glob === '*');
			const own = grid.hasOwnCells
				? ''
				: ` ${fit(shards ? `‹ ${shards} ›` : 'auto', 8)}${isGeneric ? warning('generic only') : ''}`;
			return at(row + 1, 0, checkbox(grid.isPrecisionOn(name), name), 12) + cells.join('') + own;
		},
	);
	const total = plural(
		sum(workload.families, family => family.items.length),
		'instance',
	);
	const title = grid.hasOwnCells
		? `${subject!.table} ${subject!.key ?? ''}`
		: `Options: ${total} to build`;
	const pending = findTable(state.planning!.project, subject?.table ?? '')?.isEditedInPlace
		? (choices.set ?? []).map(change => `Not yet in the file (i shows the diff): ${change}`)
		: [];
	const body = [
		strong(fit(title, width)),
		'',
		at(0, 0, '', 12) + headings.join('') + (grid.hasOwnCells ? '' : subdued(' shards')),
		...rows,
		'',
		...wrapped(pending, width).map(warning),
		...wrapped(
			explain(
				grid,
				arch,
				precision,
				arch && precision ? grid.cell(arch, precision) : undefined,
			).slice(0, height),
			width,
		).map(subdued),
	];
	return (
		<Lines
			lines={[
				...range(height - forecastHeight - 1).map(index => body[index] ?? ''),
				subdued('─'.repeat(width)),
				...forecastLines(state, width),
			]}
		/>
	);
}

export type KeyRow = {key: string; text: string};

export function keyRows({project}: Planning, table: string, filter: string): KeyRow[] {
	const rows = Array.from(
		groupBy(findTable(project, table)?.entries ?? [], ({key}) => key),
		([key, entries]): KeyRow => {
			const own = unique(entries.map(({arch}) => arch)).filter(arch => arch !== generic);
			const parameters = Object.entries(entries[0]!.parameters)
				.map(pair => pair.join('='))
				.join(' ');
			return {
				key,
				text: `${key.padEnd(12)} ${own.length > 0 ? `*${own.join(',')} ` : ''}${parameters}`,
			};
		},
	);
	return rows.filter(({text}) => text.includes(filter));
}

export function Entries({
	state,
	table,
	width,
	height,
}: Size & {readonly state: State; readonly table: string}): ReactElement {
	const {row, filter} = currentView(state);
	const rows = keyRows(state.planning!, table, filter);
	const lines = windowAround(rows, row, height - 2).map(([{text}, index]) =>
		index === row ? selected(fit(`›${text}`, width)) : fit(` ${text}`, width),
	);
	return (
		<Lines
			lines={[
				strong(fit(`${table}: ${plural(rows.length, 'key')}; Enter opens one's grid`, width)),
				'',
				...lines,
			]}
		/>
	);
}
