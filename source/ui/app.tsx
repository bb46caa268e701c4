import {Text, useApp, useInput, useWindowSize} from 'ink';
import {type Dispatch, type ReactElement, useEffect, useEffectEvent, useReducer} from 'react';
import {failureHeadings, resultLines} from '../actions/build/describe.ts';
import {succeeded} from '../actions/build/run.ts';
import {openProject, optionsOf} from '../actions/open.ts';
import {draftPreview} from '../actions/replan.ts';
import {exitCodes} from '../support/errors.ts';
import {finish} from '../support/steps.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {Area, type Size} from './components/area.tsx';
import {BoxedContext} from './components/panel.tsx';
import {useComplain} from './hooks/use-complain.ts';
import {usePreview} from './hooks/use-preview.ts';
import {useTasks} from './hooks/use-tasks.ts';
import {type Action, initialState, reduce} from './reducer.ts';
import {CurrentScreen} from './screens/current.tsx';
import {SessionContext} from './session.ts';
import type {State, WatchRequest} from './state.ts';

/** `summary` is printed once the screen is gone. */
export type Ending = {exitCode: number; summary: string[]};

type Props = {
	readonly initial: State;
	readonly watch: WatchRequest | undefined;
	readonly signal: AbortSignal;
};

const smallest = {width: 72, height: 16};
const leastRowsForBoxes = 30;

export function App({initial, watch, signal}: Props): ReactElement {
	const [state, dispatch] = useReducer(reduce, initial);
	const {columns: width, rows: height} = useWindowSize();
	const complain = useComplain(dispatch, width);
	const tasks = useTasks(state, dispatch, complain);
	const {exit} = useApp();
	usePreview(state, dispatch, complain);
	useSignals(signal, dispatch);

	const begin = useEffectEvent(() => watch && tasks.watch(watch));
	useEffect(() => begin(), []);

	const stop = useEffectEvent(() => tasks.stopAll());
	useEffect(() => {
		if (state.ending && state.task) stop();
		else if (state.ending) exit(endingOf(state));
	}, [state, exit]);

	if (width < smallest.width || height < smallest.height)
		return (
			<TooSmall
				width={width}
				height={height}
				onQuit={() => dispatch({type: 'end', ending: 'quit'})}
			/>
		);
	return (
		<SessionContext value={{state, dispatch, tasks, complain}}>
			<BoxedContext value={height >= leastRowsForBoxes}>
				<Area width={width} height={height}>
					<CurrentScreen screen={state.view.screen} />
				</Area>
			</BoxedContext>
		</SessionContext>
	);
}

function TooSmall({width, height, onQuit}: Size & {readonly onQuit: () => void}): ReactElement {
	useInput(input => {
		if (input === 'q') onQuit();
	});
	const needs = `${smallest.width}x${smallest.height}`;
	return <Text>{`This window is ${width}x${height}; shard-tui needs ${needs}.`}</Text>;
}

/** The first look at the project, which runs no compiler. */
export function openSession(options: ProjectOptions, rebalance: boolean): State {
	const planning = openProject(options);
	const selection = {options: optionsOf(planning), rebalance};
	const state = initialState(finish(draftPreview(planning, selection)), selection);
	const {build, tables} = planning.project;
	const needsSetup = !build && !tables.some(table => table.isBuiltByProject);
	return needsSetup ? reduce(state, {type: 'open', screen: {name: 'setup'}}) : state;
}

/** Raw mode keeps the terminal from sending Ctrl-C and Ctrl-Z as signals. */
function useSignals(signal: AbortSignal, dispatch: Dispatch<Action>): void {
	const {suspendTerminal} = useApp();
	useInput((input, key) => {
		if (key.ctrl && input === 'c') dispatch({type: 'end', ending: 'interrupted'});
		if (key.ctrl && input === 'z') void suspendTerminal(() => void process.kill(0, 'SIGTSTP'));
	});
	useEffect(() => {
		const interrupt = (): void => dispatch({type: 'end', ending: 'interrupted'});
		if (signal.aborted) interrupt();
		signal.addEventListener('abort', interrupt);
		return () => signal.removeEventListener('abort', interrupt);
	}, [signal, dispatch]);
}

function endingOf({ending, outcome, preview}: State): Ending {
	const hasFailed = outcome !== undefined && !succeeded(outcome.result);
	const ownCode = hasFailed ? exitCodes.failed : exitCodes.done;
	const exitCode = ending === 'interrupted' ? exitCodes.interrupted : ownCode;
	if (!outcome) return {exitCode, summary: []};
	const {result, check} = outcome;
	const failures = failureHeadings(preview.planning.project.root, result.failures);
	return {exitCode, summary: [...failures, ...resultLines(result, check)]};
}
