import {type ReactElement, useMemo} from 'react';
import type {Job} from '../../plan/types.ts';
import {formatSeconds} from '../../support/text.ts';
import {useSession} from '../session.ts';
import {isOutdated} from '../state.ts';
import {truncate} from '../text/cells.ts';
import {compareTimes, describeGains, describeMainBasis} from '../text/gain.ts';
import {asOriginal, asPlanned, forecastTimeline, holdsInstances} from '../text/timelines.ts';
import {Area, useSize} from './area.tsx';
import {Legend} from './legend.tsx';
import {Line} from './line.tsx';
import {Panel, useBorderRows, usePanelInside} from './panel.tsx';
import {Schedule, scheduleRows} from './schedule.tsx';

/** Which compiles the picture marks in each build, and what its legend calls them. */
export type Marks = {
	name: string;
	original: (job: Job) => boolean;
	planned: (job: Job) => boolean;
};

export const instanceMarks: Marks = {
	name: 'with instances',
	original: holdsInstances,
	planned: holdsInstances,
};

/** The line of gains above the picture, and the legend below it. */
const textRows = 2;
/** A slot row for each build, one of memory, the axis, and the line of gains. */
const leastRows = 5;

/** The height that shows the most of the picture within `room` rows, or else the least there is. */
export function useGainHeight(room: number): number {
	const {plan, outlook} = useSession().state.preview;
	const borderRows = useBorderRows();
	const heightWith = (slotRows: number): number =>
		borderRows + textRows + scheduleRows(2, slotRows);
	const fitting = Math.floor((room - heightWith(0)) / 2);
	if (plan.jobs.length === 0) return 0;
	if (fitting < 1) return borderRows + leastRows;
	return heightWith(Math.min(fitting, Math.max(plan.slots, outlook.baseline.slots)));
}

type Props = {readonly marks: Marks; readonly height: number};

/** What you gain: the project's own build and the planned one, on one scale. */
export function GainPanel({marks, height}: Props): ReactElement {
	const {state} = useSession();
	const {plan, outlook, isDraft} = state.preview;
	const {baseline, baselineSeconds, wallSeconds, range} = outlook;
	const inside = usePanelInside({width: useSize().width, height});
	const timelines = useMemo(
		() => [
			{...asOriginal, ...forecastTimeline(baseline, baselineSeconds, marks.original)},
			{...asPlanned, ...forecastTimeline(plan, wallSeconds, marks.planned)},
		],
		[baseline, baselineSeconds, plan, wallSeconds, marks],
	);
	const basis = useMemo(() => describeMainBasis(plan), [plan]);

	const {text, tone} = compareTimes(baselineSeconds, wallSeconds);
	const times = `${formatSeconds(baselineSeconds)} → ${formatSeconds(wallSeconds)}`;
	const gains = describeGains(outlook).join(' · ');
	const hasLegend = inside.height > leastRows;
	const doubt = `~ a clean build, likely ${formatSeconds(range.low)} to ${formatSeconds(range.high)}`;
	const marked = truncate(marks.name, inside.width - doubt.length - 16, 'middle');
	return (
		<Panel
			height={height}
			title="What you gain"
			summary={`${times}, ${text}`}
			summaryTone={tone}
			aside={isDraft || isOutdated(state) ? 'planning…' : basis}
		>
			<Line>
				{gains ? `By source: ${gains}` : 'Neither splitting nor merging changes the time.'}
			</Line>
			<Area width={inside.width} height={inside.height - (hasLegend ? textRows : 1)}>
				<Schedule timelines={timelines} />
			</Area>
			{hasLegend && (
				<Legend
					meanings={[
						['marked', marked],
						['rest', 'the rest'],
					]}
					tone="accent"
					note={doubt}
				/>
			)}
		</Panel>
	);
}
