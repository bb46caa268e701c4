import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import {clamp, descending, largest, range, sum} from '../../support/collections.ts';
import {type Cut, pad, truncate} from '../text/cells.ts';
import {type Tone, tones} from '../theme.ts';
import {useSize} from './area.tsx';
import {Line} from './line.tsx';

export type Column<Row> = {
	/** One line, several, or one that depends on the width. */
	readonly header: string | string[] | ((width: number) => string);
	/** For a column that grows, the least that it needs. */
	readonly width: number;
	/** Its share of the width that is left over. */
	readonly grow?: number;
	/** A narrow table leaves out the column with the highest rank first, and never one without. */
	readonly rank?: number;
	readonly align?: 'left' | 'right';
	readonly cut?: Cut;
	/** The cursor's highlight would turn it into a hole, and so leaves it out. */
	readonly isBar?: boolean;
	readonly isMarked?: boolean;
	readonly text: (row: Row, width: number) => string;
	readonly tone?: (row: Row) => Tone;
};

type Props<Row> = {
	readonly columns: Array<Column<Row>>;
	readonly rows: Row[];
	readonly cursor?: number;
	/** The keys are at work elsewhere, so the cursor is only hinted at. */
	readonly isIdle?: boolean;
	readonly whenEmpty?: string;
};

/** Fills its area with a header and the rows around the cursor. Other rows cost nothing. */
export function Table<Row>({rows, cursor, isIdle, whenEmpty, ...props}: Props<Row>): ReactElement {
	const {width, height} = useSize();
	const columns = fitColumns(props.columns, width);
	const headerRows = largest(columns, column => headerLines(column).length);
	const room = Math.max(0, height - headerRows);
	const first = firstVisible(cursor ?? 0, rows.length, room);
	return (
		<>
			{range(headerRows).map(line => (
				<HeaderRow key={line} columns={columns} line={line - headerRows} />
			))}
			{rows.slice(first, first + room).map((row, offset) => (
				<BodyRow
					key={offset}
					columns={columns}
					row={row}
					hasCursor={first + offset === cursor}
					isIdle={isIdle}
				/>
			))}
			{rows.length === 0 && room > 0 && <Line tone="subdued">{` ${whenEmpty ?? ''}`}</Line>}
		</>
	);
}

/** Keeps the cursor in the middle, where the list allows. */
export const firstVisible = (cursor: number, count: number, room: number): number =>
	clamp(cursor - Math.floor(room / 2), 0, Math.max(0, count - room));

/** Each column has one cell before it, where the first has the cursor. */
const widthOfAll = <Row,>(columns: Array<Column<Row>>): number =>
	sum(columns, ({width}) => width + 1);

function fitColumns<Row>(all: Array<Column<Row>>, width: number): Array<Column<Row>> {
	let columns = all;
	for (const column of descending(all, ({rank = 0}) => rank)) {
		if (column.rank && widthOfAll(columns) > width)
			columns = columns.filter(other => other !== column);
	}
	const spare = width - widthOfAll(columns);
	const shares = sum(columns, ({grow = 0}) => grow) || 1;
	return columns.map(column => ({
		...column,
		width: column.width + Math.floor((spare * (column.grow ?? 0)) / shares),
	}));
}

const headerLines = <Row,>({header, width}: Column<Row>): string[] =>
	typeof header === 'function' ? [header(width)] : [header].flat();

type RowProps<Row> = {readonly columns: Array<Column<Row>>};

/** `line` counts back from the last line of the header, which is -1. */
function HeaderRow<Row>({columns, line}: RowProps<Row> & {readonly line: number}): ReactElement {
	return (
		<Box height={1} flexShrink={0}>
			{columns.map((column, index) => (
				<Cell
					key={index}
					column={column}
					tone={column.isMarked ? 'selected' : 'subdued'}
					hasPointer={column.isMarked && line === -1}
				>
					{truncate(headerLines(column).at(line) ?? '', column.width, column.cut)}
				</Cell>
			))}
		</Box>
	);
}

type BodyProps<Row> = RowProps<Row> & {
	readonly row: Row;
	readonly hasCursor: boolean;
	readonly isIdle: boolean | undefined;
};

function BodyRow<Row>({columns, row, hasCursor, isIdle}: BodyProps<Row>): ReactElement {
	const textOf = ({text, width, cut}: Column<Row>): string =>
		truncate(text(row, width), width, cut);
	if (hasCursor) {
		const toneOf = (column: Column<Row>): Tone => {
			if (column.isBar) return column.tone?.(row) ?? 'plain';
			return isIdle ? 'strong' : 'selected';
		};
		return (
			<Line>
				{columns.map((column, index) => (
					<Text key={index} {...tones[toneOf(column)]}>
						{index === 0 ? '›' : ' '}
						{pad(textOf(column), column.width, column.align)}
					</Text>
				))}
			</Line>
		);
	}
	return (
		<Box height={1} flexShrink={0}>
			{columns.map((column, index) => (
				<Cell key={index} column={column} tone={column.tone?.(row) ?? 'plain'}>
					{textOf(column)}
				</Cell>
			))}
		</Box>
	);
}

type CellProps = {
	readonly column: Pick<Column<never>, 'width' | 'align'>;
	readonly tone: Tone;
	readonly hasPointer?: boolean;
	readonly children: string;
};

function Cell({column: {width, align}, tone, hasPointer, children}: CellProps): ReactElement {
	return (
		<Box
			width={width + 1}
			flexShrink={0}
			paddingLeft={hasPointer ? 0 : 1}
			justifyContent={align === 'right' ? 'flex-end' : 'flex-start'}
		>
			<Text {...tones[tone]}>{hasPointer ? `›${children}` : children}</Text>
		</Box>
	);
}
