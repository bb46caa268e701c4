import type {ReactElement} from 'react';
import {failureHeadings, resultLines} from '../actions/build/describe.ts';
import {succeeded} from '../actions/build/run.ts';
import {openProject} from '../actions/open.ts';
import {clamp} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {gridOf} from '../workspace/grid.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {choosing} from './choosing.ts';
import type {Size} from './components/lines.tsx';
import {type Action, actionFor} from './keys.ts';
import {helpPage} from './pages.ts';
import {jobsOfRow, plannerRows, selectedRow} from './planner-model.ts';
import {keyRows} from './screens/grid.tsx';
import {pageHeight, Screen, textOf} from './screens/screen.tsx';
import {Session, type Terminal} from './session.ts';
import {currentView, type Prompt, type State, type Store, type WatchRequest} from './state.ts';
import {stopRebuild, tasks, watch, whileWatching} from './tasks.ts';

export type Controller = {
	draw(state: State, size: Size): ReactElement;
	press(key: string): void;
	/** Stops any work, and gives what to print once the screen is gone. */
	close(): Promise<{summary: string[]; failed: boolean}>;
};

type Handler = (session: Session, key: string) => void;

function move(session: Session, by: number): void {
	const {state, store, planning, terminal} = session;
	const {screen, row, shard, filter} = currentView(state);
	const {width, height} = terminal.size();
	if (screen.name === 'presets') return;
	if (shard !== undefined) {
		const last = jobsOfRow(state.plan!, selectedRow(state)).length - 1;
		return store.dispatch({type: 'move', to: {shard: clamp(Math.min(shard, last) + by, 0, last)}});
	}
	const lastRow = (): number => {
		if (screen.name === 'planner') return plannerRows(state).length - 1;
		if (screen.name === 'grid') return gridOf(planning, screen.subject).precisions.length;
		if (screen.name === 'entries') return keyRows(planning, screen.table, filter).length - 1;
		return textOf(state, width).lines.length - pageHeight(height);
	};
	const last = lastRow();
	store.dispatch({type: 'move', to: {row: clamp(Math.min(row, last) + by, 0, last)}});
	if (screen.name === 'planner') session.refine();
}

function moveAcross({state, store, planning}: Session, by: number): void {
	const {screen, column} = currentView(state);
	if (screen.name === 'grid')
		store.dispatch({
			type: 'move',
			to: {column: clamp(column + by, 0, gridOf(planning, screen.subject).architectures.length)},
		});
}

function back(session: Session): void {
	const {screen, filter, shard} = currentView(session.state);
	if (session.isBusy && screen.name !== 'page')
		return stopRebuild(session) ? undefined : void session.stop();
	session.store.dispatch(
		filter !== '' || shard !== undefined
			? {type: 'move', to: {filter: '', shard: undefined}}
			: {type: 'back'},
	);
}

const screenful = ({terminal}: Session): number => pageHeight(terminal.size().height) - 6;

/** Keys that change no choice and start no task, and so work at any time. */
const browsing = {
	...whileWatching,
	up: session => move(session, -1),
	down: session => move(session, 1),
	pageUp: session => move(session, -screenful(session)),
	pageDown: session => move(session, screenful(session)),
	top: session => move(session, -Infinity),
	bottom: session => move(session, Infinity),
	left: session => moveAcross(session, -1),
	right: session => moveAcross(session, 1),
	pane: ({state, store}) =>
		store.dispatch({
			type: 'move',
			to: {shard: currentView(state).shard === undefined ? 0 : undefined},
		}),
	back,
	help: session =>
		session.open({
			name: 'page',
			title: 'Keys',
			lines: helpPage(currentView(session.state).screen.name),
		}),
	quit: session => session.terminal.exit(),
} satisfies Partial<Record<Action, Handler>>;

const handlers: Record<Action, Handler> = {...browsing, ...choosing, ...tasks};

function type({store}: Session, prompt: Prompt, key: string): void {
	if (key === 'Enter' || key === 'Esc') {
		store.update({prompt: undefined});
		try {
			return key === 'Enter' ? prompt.onSubmit(prompt.text) : prompt.onChange?.('');
		} catch (error) {
			throw error instanceof RangeError ? new UserError(error.message, '') : error;
		}
	}
	const typed = key === 'Space' ? ' ' : /^\P{C}$/u.test(key) && !'↑↓←→'.includes(key) ? key : '';
	const text =
		key === 'Backspace'
			? prompt.text.replace(/.$/u, '')
			: key === 'Ctrl-u'
				? ''
				: prompt.text + typed;
	store.update({prompt: {...prompt, text}});
	prompt.onChange?.(text);
}

export function createController(
	store: Store,
	terminal: Terminal,
	options: ProjectOptions,
	rebalance: boolean,
	request: WatchRequest | undefined,
): Controller {
	const session = new Session(store, terminal);
	const guarded = (work: () => void): void => {
		try {
			work();
		} catch (error) {
			session.complain(error);
		}
	};
	session.show(openProject(options), rebalance);
	store.dispatch({type: 'replace', screen: {name: 'planner'}});
	const {build, tables} = session.planning.project;
	if (request) watch(session, request);
	else if (!build && tables.every(table => !table.isBuiltByProject)) session.open({name: 'setup'});

	const pickPreset = (name: string | undefined): void => {
		store.dispatch({type: 'back'});
		guarded(() => session.choose({}, {presets: name ? [name] : []}));
	};
	return {
		draw: (state, size) => <Screen state={state} onPreset={pickPreset} {...size} />,
		press(key) {
			const {prompt, message} = store.state;
			if (message) store.update({message: undefined});
			const action = actionFor(currentView(store.state).screen.name, key);
			if (prompt) guarded(() => type(session, prompt, key));
			else if (action && (!session.isBusy || action in browsing))
				guarded(() => handlers[action](session, key));
		},
		async close() {
			await session.close();
			const {result, check} = store.state.outcome ?? {};
			if (!result) return {summary: [], failed: false};
			const failures = failureHeadings(session.planning.project.root, result.failures);
			return {summary: [...failures, ...resultLines(result, check)], failed: !succeeded(result)};
		},
	};
}
