import {type ReactElement, useMemo} from 'react';
import {plainSecondsOf} from '../../profile/summary.ts';
import {UserError} from '../../support/errors.ts';
import {Frame, useBodySize} from '../components/frame.tsx';
import type {LegendProps} from '../components/legend.tsx';
import {LongestCompiles} from '../components/longest-compiles.tsx';
import {Panel, useBorderRows, usePanelInside} from '../components/panel.tsx';
import {WrappedLines, wrap} from '../components/paragraphs.tsx';
import {SchedulePanel, useScheduleHeight} from '../components/schedule-panel.tsx';
import {useChooser} from '../hooks/use-choices.ts';
import {useOriginalTimeline} from '../hooks/use-original-timeline.ts';
import {useOutcomeKeys} from '../hooks/use-outcome-keys.ts';
import {useScroll} from '../hooks/use-scroll.ts';
import type {Handlers} from '../keys.ts';
import {useSession} from '../session.ts';
import type {Outcome} from '../state.ts';
import {describeNextSteps, describeOutcome, summarize} from '../text/outcome.ts';
import {recordTimeline} from '../text/timelines.ts';

const leastTableRows = 5;
const legend: LegendProps = {
	meanings: [
		['marked', 'with instances'],
		['rest', 'the rest'],
	],
	tone: 'good',
	note: '~ estimated',
};

/** What you got: what was saved, what was checked, and the best next step. */
export function ResultScreen({outcome}: {readonly outcome: Outcome}): ReactElement {
	const {state} = useSession();
	const keys = useResultKeys(outcome);
	const {root} = state.preview.planning.project;
	const {record, failures} = outcome.result;
	const body = useBodySize();

	// A build that had only a part left to do is no match for the picture of the whole original.
	const isWhole = record.jobs.length >= 0.9 * state.preview.plan.jobs.length;
	const original = useOriginalTimeline(isWhole ? plainSecondsOf(record) : undefined);
	const timelines = useMemo(() => {
		if (failures.length > 0 || record.jobs.length === 0) return [];
		return [...(original ? [original] : []), recordTimeline(record)];
	}, [original, record, failures]);
	const scheduleHeight = useScheduleHeight(timelines, Math.floor(body.height * 0.55));
	const content = useMemo(
		() => [...describeOutcome(root, outcome), ...describeNextSteps(outcome)],
		[root, outcome],
	);
	const {width} = usePanelInside(body);
	const textRows =
		useBorderRows() + useMemo(() => wrap(content, width).lines.length, [content, width]);
	const spareRows = body.height - scheduleHeight - textRows;
	const tableHeight = timelines.length > 0 && spareRows >= leastTableRows ? spareRows : 0;
	const textHeight = body.height - scheduleHeight - tableHeight;
	const scroll = useScroll(content, {...body, height: textHeight});

	const {text, tone} = summarize(outcome);
	const note =
		timelines.length > 0
			? 'V builds the original files too, and compares their symbols and kernels.'
			: '';
	return (
		<Frame handlers={{...scroll.handlers, ...keys}} note={note}>
			<Panel
				title="What you got"
				summary={text}
				summaryTone={tone}
				aside={scroll.position}
				height={textHeight}
			>
				<WrappedLines {...scroll.shown} />
			</Panel>
			{timelines.length > 0 && (
				<SchedulePanel
					title="How it ran"
					timelines={timelines}
					legend={legend}
					height={scheduleHeight}
				/>
			)}
			{tableHeight > 0 && <LongestCompiles jobs={record.jobs} height={tableHeight} />}
		</Frame>
	);
}

function useResultKeys({advice}: Outcome): Handlers {
	const {dispatch, tasks} = useSession();
	const {choose} = useChooser();
	return {
		...useOutcomeKeys(),
		build: tasks.build,
		verify: () => tasks.verify({original: false}),
		compare: () => tasks.verify({original: true}),
		watch: () => tasks.watch({targets: [], isAutomatic: false}),
		apply(key) {
			const action = advice?.actions[Number(key) - 1];
			if (!action) throw new UserError(`There is no advice ${key}.`, '');
			const text = `${action.text}: b builds it, z undoes it`;
			dispatch({type: 'backToPlanner'});
			choose(action.choices, true);
			dispatch({type: 'say', message: {text, tone: 'good'}});
		},
	};
}
