import {useApp} from 'ink';
import {type Dispatch, useEffect, useRef} from 'react';
import type {BuildProgress} from '../../actions/build/progress.ts';
import type {Action} from '../reducer.ts';
import type {Complain} from './use-complain.ts';

/** How a task is stopped, and how it tells the screen where it stands. */
export type Reporting = {
	signal: AbortSignal;
	onStep: (step: string) => void;
	onProgress: (progress: BuildProgress) => void;
};

type Work = (reporting: Reporting) => Promise<void>;

export type Runner = {run: (step: string, work: Work) => void; stop: () => void};

/** Drawing takes CPU time from the compilers. */
const progressMilliseconds = 500;

/** Runs one task at a time. The state has a task until every compiler has stopped. */
export function useRunner(dispatch: Dispatch<Action>, complain: Complain): Runner {
	const {waitUntilRenderFlush} = useApp();
	const controller = useRef<AbortController>(undefined);
	useEffect(() => () => controller.current?.abort(), []);

	const perform = async (signal: AbortSignal, work: Work): Promise<void> => {
		try {
			// The step is drawn before the work holds the thread.
			await waitUntilRenderFlush();
			await work(reportingTo(dispatch, signal));
		} catch (error) {
			if (signal.aborted) dispatch({type: 'say', message: {text: 'Stopped', tone: 'warning'}});
			else complain(error);
		} finally {
			dispatch({type: 'taskEnded'});
		}
	};

	return {
		run(step, work) {
			controller.current = new AbortController();
			dispatch({type: 'step', step});
			void perform(controller.current.signal, work);
		},
		stop: () => controller.current?.abort(),
	};
}

function reportingTo(dispatch: Dispatch<Action>, signal: AbortSignal): Reporting {
	let drawnAt = -Infinity;
	return {
		signal,
		onStep: step => dispatch({type: 'step', step}),
		onProgress(progress) {
			if (performance.now() - drawnAt < progressMilliseconds) return;
			drawnAt = performance.now();
			dispatch({type: 'progress', progress});
		},
	};
}
