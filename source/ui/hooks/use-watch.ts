import {type Dispatch, useEffect, useRef} from 'react';
import {WatchLoop} from '../../actions/watch/loop.ts';
import type {Planning} from '../../workspace/planning.ts';
import type {Action} from '../reducer.ts';
import type {State, WatchRequest} from '../state.ts';
import type {Reporting} from './use-runner.ts';

export type Watching = {
	/** Resolves when it is stopped, with the project as it last read it. */
	run: (planning: Planning, request: WatchRequest, reporting: Reporting) => Promise<Planning>;
	rebuild: () => void;
	/** Returns whether there was a rebuild to stop. */
	stopRebuild: () => boolean;
};

export function useWatch({watch}: State, dispatch: Dispatch<Action>): Watching {
	const loop = useRef<WatchLoop>(undefined);
	const isAutomatic = useRef(false);
	useEffect(() => {
		isAutomatic.current = watch?.isAutomatic ?? false;
	}, [watch?.isAutomatic]);

	return {
		async run(planning, request, {signal, onStep, onProgress}) {
			const started = new WatchLoop(planning, {
				...request,
				onStep,
				onProgress,
				isAutomatic: () => isAutomatic.current,
				onOutlook: outlook => dispatch({type: 'watchOutlook', outlook}),
				onBuilt: (result, check) => dispatch({type: 'watchBuilt', outcome: {result, check}}),
			});
			loop.current = started;
			await started.run(signal);
			return started.planning;
		},
		rebuild: () => loop.current?.requestBuild(),
		stopRebuild: () => loop.current?.stopBuild() ?? false,
	};
}
