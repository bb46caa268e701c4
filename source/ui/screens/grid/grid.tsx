import type {ReactElement} from 'react';
import type {Choices} from '../../../model/choices.ts';
import {sum} from '../../../support/collections.ts';
import {plural} from '../../../support/text.ts';
import {findTable, type Subject} from '../../../workspace/grid.ts';
import {Area} from '../../components/area.tsx';
import {Frame, useBodySize} from '../../components/frame.tsx';
import {GainPanel, instanceMarks, useGainHeight} from '../../components/gain-panel.tsx';
import {Panel, usePanelInside} from '../../components/panel.tsx';
import {Paragraphs} from '../../components/paragraphs.tsx';
import {useColumnCursor, useCursor} from '../../hooks/use-cursor.ts';
import {useSession} from '../../session.ts';
import {type Paragraph, paragraphs} from '../../text/paragraphs.ts';
import {Cells} from './cells.tsx';
import {explainCursor} from './explain.ts';
import {useGrid} from './use-grid.ts';
import {useGridKeys} from './use-grid-keys.ts';

const leastExplanationRows = 2;

/**
 * Precisions against architectures. Row 0 and column 0 are the headings, which toggle all of
 * one.
 */
export function GridScreen({subject}: {readonly subject?: Subject}): ReactElement {
	const {planning} = useSession().state.preview;
	const {project, choices, workload} = planning;
	const {grid, counted} = useGrid(subject);
	const body = useBodySize();
	const gainHeight = useGainHeight(Math.floor(body.height / 2));
	const inside = usePanelInside({...body, height: body.height - gainHeight});
	const cellRows = Math.min(grid.precisions.length + 2, inside.height - leastExplanationRows);

	const rows = useCursor(grid.precisions.length + 1, cellRows);
	const columns = useColumnCursor(grid.architectures.length + 1);
	const cursor = {
		arch: grid.architectures[columns.index - 1],
		precision: grid.precisions[rows.index - 1],
	};
	const {handlers, answers} = useGridKeys(grid, subject, cursor);

	const instances = sum(workload.families, family => family.items.length);
	const isEditedInPlace = findTable(project, subject?.table ?? '')?.isEditedInPlace;
	const explanation = [
		...(isEditedInPlace ? unwritten(choices) : []),
		...(counted ? explainCursor(counted, cursor) : []),
	];
	return (
		<Frame handlers={{...rows.handlers, ...columns.handlers, ...handlers}} answers={answers}>
			<Panel
				title={grid.hasOwnCells ? [subject?.table, subject?.key].join(' ').trim() : 'Options'}
				summary={
					grid.hasOwnCells ? 'kernels in each cell' : `${plural(instances, 'instance')} to build`
				}
				height={body.height - gainHeight}
			>
				<Area width={inside.width} height={cellRows}>
					<Cells
						grid={grid}
						counted={counted}
						choices={choices}
						row={rows.index}
						column={columns.index}
					/>
				</Area>
				<Area width={inside.width} height={inside.height - cellRows}>
					<Paragraphs content={explanation} />
				</Area>
			</Panel>
			{gainHeight > 0 && <GainPanel marks={instanceMarks} height={gainHeight} />}
		</Frame>
	);
}

const unwritten = ({set = []}: Choices): Paragraph[] =>
	paragraphs(
		set.map(change => `Not yet in the file (i shows the diff): ${change}`),
		'warning',
	);
