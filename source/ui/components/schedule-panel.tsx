import type {ReactElement} from 'react';
import {clamp, largest} from '../../support/collections.ts';
import type {Timeline} from '../text/timelines.ts';
import {Area, useSize} from './area.tsx';
import {Legend, type LegendProps} from './legend.tsx';
import {Panel, useBorderRows, usePanelInside} from './panel.tsx';
import {Schedule, scheduleRows} from './schedule.tsx';

type Props = {
	readonly title: string;
	readonly summary?: string;
	readonly timelines: Timeline[];
	readonly legend: LegendProps;
	readonly height: number;
};

/**
 * The height that shows the most of the slots within `room` rows, or else one row for each
 * build.
 */
export function useScheduleHeight(timelines: Timeline[], room: number): number {
	const around = useBorderRows() + 1;
	const {length} = timelines;
	const fitting = Math.floor((room - around - scheduleRows(length, 0)) / length);
	const slotRows = clamp(
		fitting,
		1,
		largest(timelines, ({slots}) => slots),
	);
	return length === 0 ? 0 : around + scheduleRows(length, slotRows);
}

export function SchedulePanel({timelines, legend, ...panel}: Props): ReactElement {
	const inside = usePanelInside({width: useSize().width, height: panel.height});
	return (
		<Panel {...panel}>
			<Area width={inside.width} height={inside.height - 1}>
				<Schedule timelines={timelines} />
			</Area>
			<Legend {...legend} />
		</Panel>
	);
}
