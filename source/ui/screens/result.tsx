import {type ReactElement, useMemo} from 'react';
import {plainSecondsOf} from '../../profile/summary.ts';
import {UserError} from '../../support/errors.ts';
import {Frame, useBodySize} from '../components/frame.tsx';
import {Panel} from '../components/panel.tsx';
import {WrappedLines} from '../components/paragraphs.tsx';
import {SchedulePanel, useScheduleHeight} from '../components/schedule-panel.tsx';
import {useChooser} from '../hooks/use-choices.ts';
import {useOriginalTimeline} from '../hooks/use-original-timeline.ts';
import {useOutcomeKeys} from '../hooks/use-outcome-keys.ts';
import {useScroll} from '../hooks/use-scroll.ts';
import type {Handlers} from '../keys.ts';
import {useSession} from '../session.ts';
import type {Outcome} from '../state.ts';
import {glyphs} from '../text/chart.ts';
import {describeNextSteps, describeOutcome, summarize} from '../text/outcome.ts';
import {recordTimeline} from '../text/timelines.ts';

const legend = `${glyphs.marked} compiles with instances  ${glyphs.rest} the rest  ~ forecast`;

/** What you got: what was saved, what was checked, and the best next step. */
export function ResultScreen({outcome}: {readonly outcome: Outcome}): ReactElement {
	const {state, dispatch, tasks} = useSession();
	const {choose} = useChooser();
	const {root} = state.preview.planning.project;
	const {record, failures} = outcome.result;
	const body = useBodySize();

	const original = useOriginalTimeline(record.isClean ? plainSecondsOf(record) : undefined);
	const timelines = useMemo(() => {
		if (failures.length > 0 || record.jobs.length === 0) return [];
		return [...(original ? [original] : []), recordTimeline(record)];
	}, [original, record, failures]);
	const scheduleHeight = useScheduleHeight(timelines, Math.floor(body.height * 0.55));
	const content = useMemo(
		() => [...describeOutcome(root, outcome), ...describeNextSteps(outcome)],
		[root, outcome],
	);
	const textHeight = body.height - scheduleHeight;
	const scroll = useScroll(content, {...body, height: textHeight});

	const handlers: Handlers = {
		...scroll.handlers,
		...useOutcomeKeys(),
		build: tasks.build,
		verify: () => tasks.verify({original: false}),
		compare: () => tasks.verify({original: true}),
		watch: () => tasks.watch({targets: [], isAutomatic: false}),
		apply(key) {
			const action = outcome.advice?.actions[Number(key) - 1];
			if (!action) throw new UserError(`There is no advice ${key}.`, '');
			dispatch({type: 'backToPlanner'});
			choose(action.choices, true);
			dispatch({
				type: 'say',
				message: {text: `${action.text}: b builds it, z undoes it`, tone: 'good'},
			});
		},
	};
	const {text, tone} = summarize(outcome);
	const note =
		timelines.length > 0
			? 'V builds the original files too, and compares their symbols and kernels.'
			: '';
	return (
		<Frame handlers={handlers} note={note}>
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
		</Frame>
	);
}
