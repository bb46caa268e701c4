import {type ReactElement, useMemo} from 'react';
import {Area} from '../components/area.tsx';
import {BuildView} from '../components/build-view.tsx';
import {Frame, useBodySize} from '../components/frame.tsx';
import {Panel, useBorderRows, usePanelInside} from '../components/panel.tsx';
import {Paragraphs, WrappedLines, wrap} from '../components/paragraphs.tsx';
import {useOutcomeKeys} from '../hooks/use-outcome-keys.ts';
import {useScroll} from '../hooks/use-scroll.ts';
import {useSession} from '../session.ts';
import {truncate} from '../text/cells.ts';
import {describeOutcome, summarize} from '../text/outcome.ts';
import {paragraphs} from '../text/paragraphs.ts';

const titles = {current: 'Watching', pending: 'Ready to build', held: 'Waiting'};
/** A changed row may be hundreds of characters long. */
const mostRowsForOneChange = 3;

/** What the last edit changed, above its build. */
export function WatchScreen(): ReactElement {
	const {state, dispatch, tasks} = useSession();
	const {task, outcome, watch, preview} = state;
	const {state: phase = 'current', lines = []} = watch?.outlook ?? {};
	const {root} = preview.planning.project;
	const body = useBodySize();
	const {width} = usePanelInside(body);

	const news = paragraphs(
		lines.map(line => truncate(line, mostRowsForOneChange * width, 'middle')),
		phase === 'held' ? 'warning' : 'plain',
	);
	const mostNewsRows = Math.floor(body.height / (task?.progress ? 4 : 2));
	const newsHeight = useBorderRows() + Math.min(wrap(news, width).lines.length, mostNewsRows);
	const below = {...body, height: body.height - newsHeight};
	const content = useMemo(() => (outcome ? describeOutcome(root, outcome) : []), [root, outcome]);
	const scroll = useScroll(content, below);
	const summary = outcome && summarize(outcome);

	const autoBuild = (): void => {
		dispatch({type: 'toggleAutomatic'});
		if (!watch?.isAutomatic && phase === 'pending') tasks.rebuild();
	};
	return (
		<Frame handlers={{...scroll.handlers, ...useOutcomeKeys(), rebuild: tasks.rebuild, autoBuild}}>
			<Panel
				title={task?.progress ? 'Rebuilding' : titles[phase]}
				summary={
					watch?.isAutomatic
						? 'each edit builds at once'
						: 'b builds an edit; a builds each at once'
				}
				summaryTone="subdued"
				height={newsHeight}
			>
				<Paragraphs content={news} />
			</Panel>
			<Area {...below}>
				{task?.progress && <BuildView progress={task.progress} />}
				{!task?.progress && summary && (
					<Panel
						title="Last build"
						summary={summary.text}
						summaryTone={summary.tone}
						aside={scroll.position}
					>
						<WrappedLines {...scroll.shown} />
					</Panel>
				)}
			</Area>
		</Frame>
	);
}
