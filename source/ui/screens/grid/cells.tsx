import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import {anyArchitecture} from '../../../model/architecture.ts';
import type {Choices} from '../../../model/choices.ts';
import {clamp, largest} from '../../../support/collections.ts';
import {formatCount} from '../../../support/text.ts';
import type {Grid, Cell as GridCell} from '../../../workspace/grid.ts';
import {useSize} from '../../components/area.tsx';
import {firstVisible} from '../../components/table.tsx';
import {fixedCount} from '../../hooks/use-choices.ts';
import {pad, truncate} from '../../text/cells.ts';
import {type Tone, tones} from '../../theme.ts';

type Props = {
	readonly grid: Grid;
	readonly counted: Grid | undefined;
	readonly choices: Choices;
	readonly row: number;
	readonly column: number;
};

const [headingWidth, shardsWidth] = [13, 22];

/** The cells around the cursor, under their headings. */
export function Cells({grid, counted, choices, row, column}: Props): ReactElement {
	const {width, height} = useSize();
	const cellWidth = clamp(largest(grid.architectures, name => name.length) + 6, 13, 26);
	const room = Math.max(1, Math.floor((width - headingWidth - shardsWidth) / cellWidth));
	const architectures = around(grid.architectures, column, room);
	const precisions = around(grid.precisions, row, height - 1);
	return (
		<>
			<Box height={1} flexShrink={0}>
				<Cell width={headingWidth} hasCursor={row === 0 && column === 0} tone="subdued">
					precision
				</Cell>
				{architectures.map(({name, position}) => (
					<Cell key={name} width={cellWidth} hasCursor={row === 0 && column === position}>
						{name === anyArchitecture ? name : checkbox(grid.isArchitectureOn(name), name)}
					</Cell>
				))}
				{!grid.hasOwnCells && <Text dimColor>{' shards'}</Text>}
			</Box>
			{precisions.map(({name: precision, position: line}) => (
				<Box key={precision} height={1} flexShrink={0}>
					<Cell width={headingWidth} hasCursor={row === line && column === 0}>
						{checkbox(grid.isPrecisionOn(precision), precision)}
					</Cell>
					{architectures.map(({name, position}) => {
						const cell = counted?.cell(name, precision);
						const hasCursor = row === line && column === position;
						return (
							<Cell
								key={name}
								width={cellWidth}
								hasCursor={hasCursor}
								tone={cell?.isOn ? 'plain' : 'subdued'}
							>
								{describeCell(cell)}
							</Cell>
						);
					})}
					{!grid.hasOwnCells && <Shards choices={choices} precision={precision} />}
				</Box>
			))}
		</>
	);
}

/** Positions count from 1, since 0 is the heading. */
function around(
	names: string[],
	cursor: number,
	room: number,
): Array<{name: string; position: number}> {
	const first = firstVisible(cursor - 1, names.length, room);
	return names
		.slice(first, first + room)
		.map((name, offset) => ({name, position: first + offset + 1}));
}

function describeCell(cell: GridCell | undefined): string {
	const count = cell?.isOn ? formatCount(cell.count) : 'off';
	return `${(cell ? count : '…').padStart(8)}${cell?.isOverride ? '*' : ''}`;
}

const checkbox = (isOn: boolean, name: string): string => `[${isOn ? 'x' : ' '}] ${name}`;

type CellProps = {
	readonly width: number;
	readonly hasCursor: boolean;
	readonly tone?: Tone;
	readonly children: string;
};

function Cell({width, hasCursor, tone = 'plain', children}: CellProps): ReactElement {
	const text = `${hasCursor ? '›' : ' '}${truncate(children, width - 1)}`;
	return <Text {...tones[hasCursor ? 'selected' : tone]}>{pad(text, width)}</Text>;
}

function Shards({
	choices,
	precision,
}: {
	readonly choices: Choices;
	readonly precision: string;
}): ReactElement {
	const count = fixedCount(choices, precision);
	const isGenericOnly = choices.genericOnly?.some(glob => glob === precision || glob === '*');
	return (
		<Text>
			{` ${count === undefined ? 'auto' : `‹ ${count} ›`}`.padEnd(9)}
			{isGenericOnly && <Text {...tones.warning}>generic only</Text>}
		</Text>
	);
}
