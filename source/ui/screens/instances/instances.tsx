import path from 'node:path';
import {type ReactElement, useMemo} from 'react';
import {placeOf} from '../../../lists/describe.ts';
import type {Item} from '../../../plan/types.ts';
import {largest, sum} from '../../../support/collections.ts';
import {UserError} from '../../../support/errors.ts';
import {formatSeconds, plural} from '../../../support/text.ts';
import {Frame, useBodySize} from '../../components/frame.tsx';
import {Panel, usePanelInside} from '../../components/panel.tsx';
import {type Column, Table} from '../../components/table.tsx';
import {useColumnCursor, useCursor} from '../../hooks/use-cursor.ts';
import {useSession} from '../../session.ts';
import type {Page} from '../../state.ts';
import {blank} from '../../text/paragraphs.ts';
import {breakName} from './arguments.ts';
import {
	type Field,
	type InstanceRow,
	instanceRows,
	planFields,
	sortInstances,
	tellingFields,
} from './fields.ts';

type Props = {readonly title: string; readonly items: Item[]};

const [narrowestBreak, widestHeader] = [7, 14];

/** The instances of a list or a shard, by the template arguments that differ. */
export function InstancesScreen({title, items}: Props): ReactElement {
	const {state, dispatch} = useSession();
	const {plan, planning} = state.preview;
	const {order} = state.view;
	const {width, height} = usePanelInside(useBodySize());
	const written = useMemo(() => instanceRows(items), [items]);
	const fixed = useMemo(() => planFields(written, plan), [written, plan]);
	const differing = useMemo(() => tellingFields(written), [written]);
	const fields = useMemo(() => [...fixed, ...differing], [fixed, differing]);
	const rows = useMemo(() => sortInstances(written, fields, order), [written, fields, order]);

	const headerRows = height > 15 ? 3 : 2;
	const rowCursor = useCursor(rows.length, height - headerRows - 1);
	const columnCursor = useColumnCursor(fields.length);
	const [row, field] = [rows[rowCursor.index], fields[columnCursor.index]];
	const columns = fields.map(each => columnOf(each, headerRows, each === field));
	const shown = columnsAround(columns, fixed.length, columnCursor.index, width);

	const sort = (): void => {
		const next = columnCursor.index + 1;
		dispatch({type: 'move', to: {order: order === next ? -next : next, row: 0}});
	};
	const inspect = (): void => {
		if (!row) throw new UserError('There is nothing to open.', '');
		dispatch({type: 'open', screen: {name: 'page', ...instancePage(planning.project.root, row)}});
	};
	const sortedBy = fields[Math.abs(order) - 1]?.name;
	const hidden = columns.length - shown.length;
	return (
		<Frame
			handlers={{...rowCursor.handlers, ...columnCursor.handlers, sort, inspect}}
			note={row && noteFor(row, field)}
		>
			<Panel
				title={title}
				summary={[plural(rows.length, 'instance'), sortedBy && `by ${sortedBy}`]
					.filter(Boolean)
					.join(' ')}
				aside={hidden > 0 ? `←→ ${hidden} more` : undefined}
			>
				<Table
					columns={shown}
					rows={rows}
					cursor={rowCursor.index}
					whenEmpty="All are turned off."
				/>
			</Panel>
		</Frame>
	);
}

function columnOf(field: Field, headerRows: number, isMarked: boolean): Column<InstanceRow> {
	const header = breakName(field.name, headerRows, Math.max(field.width, narrowestBreak));
	const headerWidth = Math.min(
		widestHeader,
		largest(header, line => line.length),
	);
	return {
		header,
		isMarked,
		width: Math.max(field.width, headerWidth),
		align: field.isFigure ? 'right' : 'left',
		grow: Number(field.grows ?? 0),
		cut: 'start',
		text: field.text,
	};
}

/** The first `fixed` columns, and as many others as fit with the cursor's among them. */
function columnsAround<Item extends {width: number}>(
	all: Item[],
	fixed: number,
	cursor: number,
	width: number,
): Item[] {
	const from = (first: number, end: number): Item[] => [
		...all.slice(0, fixed),
		...all.slice(first, end),
	];
	const fits = (columns: Item[]): boolean => sum(columns, column => column.width + 1) <= width;
	let first = fixed;
	while (first < cursor && !fits(from(first, cursor + 1))) first++;
	let end = all.length;
	while (end > first && !fits(from(first, end))) end--;
	return from(first, end);
}

function noteFor(
	{item: {instance}, arguments: values}: InstanceRow,
	field: Field | undefined,
): string {
	const value = field && values.get(field.name);
	return value ? `${field.name} = ${value}` : `${path.basename(instance.file)}:${instance.line}`;
}

function instancePage(root: string, {item, arguments: values}: InstanceRow): Page {
	const {instance, group, seconds} = item;
	const shared = `${formatSeconds(group.seconds)} for its row, once in a shard`;
	return {
		title: 'Instance',
		content: [
			{term: 'written at', text: placeOf(root, instance)},
			{term: 'list', text: item.list},
			...(values.size === 0 ? [{term: 'instance', text: instance.text}] : []),
			{
				term: 'cost',
				text: `${shared}, and ${formatSeconds(seconds)} for this use (${group.basis})`,
			},
			blank,
			...Array.from(values, ([term, text]) => ({term, text})),
		],
	};
}
