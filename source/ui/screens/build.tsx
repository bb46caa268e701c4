import type {ReactElement} from 'react';
import {BuildView} from '../components/build-view.tsx';
import {Frame} from '../components/frame.tsx';
import {useOriginalTimeline} from '../hooks/use-original-timeline.ts';
import {useSession} from '../session.ts';

export function BuildScreen(): ReactElement {
	const {task, preview} = useSession().state;
	const {commandSeconds, wallSeconds, baselineSeconds} = preview.outlook;
	// A build that has only a part left to do is no match for the whole of the original.
	const original = useOriginalTimeline(
		commandSeconds >= 0.95 * wallSeconds ? baselineSeconds : undefined,
	);
	return (
		<Frame>
			<BuildView progress={task?.progress} original={original} />
		</Frame>
	);
}
