import {Box} from 'ink';
import {type ReactElement, useMemo} from 'react';
import {descending} from '../../../support/collections.ts';
import {Area} from '../../components/area.tsx';
import {Frame, useBodySize} from '../../components/frame.tsx';
import {GainPanel, instanceMarks, type Marks, useGainHeight} from '../../components/gain-panel.tsx';
import {useBorderRows} from '../../components/panel.tsx';
import {useCursor} from '../../hooks/use-cursor.ts';
import {useSession} from '../../session.ts';
import type {Scope} from '../../state.ts';
import {ChangePanel} from './change-panel.tsx';
import {CompilesPanel} from './compiles-panel.tsx';
import {noteFor} from './notes.ts';
import type {Row} from './rows.ts';
import {TimePanel} from './time-panel.tsx';
import {usePlannerKeys} from './use-planner-keys.ts';
import {markOf, useRows, type WorkOf} from './use-rows.ts';

const leastColumnsForBothPanes = 140;
const leastRowsForNotice = 18;

/** The first screen: where the time goes, what you gain, and what you change. */
export function PlannerScreen({scope}: {readonly scope: Scope}): ReactElement {
	const isAmongCompiles = useSession().state.view.compile !== undefined;
	const {width, height} = useBodySize();
	const changeHeight = useBorderRows() + (height >= leastRowsForNotice ? 2 : 1);
	const gainHeight = useGainHeight(Math.floor(height / 2));
	const tableHeight = height - gainHeight - changeHeight;
	const hasBothPanes = width >= leastColumnsForBothPanes;
	const showsCompiles = hasBothPanes || isAmongCompiles;
	const compilesWidth = hasBothPanes ? Math.floor(width * 0.42) : width;

	const table = useRows(scope);
	const rowCursor = useCursor(table.rows.length, tableHeight - 3);
	const row = table.rows[rowCursor.index];
	const work = table.planned(row);
	const compiles = useMemo(
		() => descending(showsCompiles ? work.jobs.filter(isListed) : [], job => job.seconds),
		[showsCompiles, work],
	);
	const compileCursor = useCursor(compiles.length, tableHeight - 3, 'compile');
	const compile = isAmongCompiles ? compiles[compileCursor.index] : undefined;
	const marks = useMarks(row, table.original, table.planned);
	const {handlers, answers} = usePlannerKeys({row, work, compile});

	return (
		<Frame
			handlers={{...(isAmongCompiles ? compileCursor : rowCursor).handlers, ...handlers}}
			answers={answers}
			note={compile?.name ?? noteFor(row)}
		>
			<Area width={width} height={tableHeight}>
				<Box>
					{(hasBothPanes || !isAmongCompiles) && (
						<TimePanel
							{...table}
							scope={scope}
							cursor={rowCursor.index}
							width={hasBothPanes ? width - compilesWidth : width}
						/>
					)}
					{showsCompiles && (
						<CompilesPanel
							jobs={compiles}
							cursor={isAmongCompiles ? compileCursor.index : undefined}
							width={compilesWidth}
						/>
					)}
				</Box>
			</Area>
			{gainHeight > 0 && <GainPanel marks={marks} height={gainHeight} />}
			<ChangePanel height={changeHeight} />
		</Frame>
	);
}

/** Stand-ins and spare shards are all but empty. */
const isListed = ({kind}: {kind: string}): boolean => kind !== 'stand-in' && kind !== 'spare';

function useMarks(row: Row | undefined, original: WorkOf, planned: WorkOf): Marks {
	return useMemo(() => {
		if (!row || row.kind === 'all' || row.kind === 'table') return instanceMarks;
		const name = row.kind === 'causes' ? 'left whole' : row.name;
		return {name, original: markOf(row, original), planned: markOf(row, planned)};
	}, [row, original, planned]);
}
