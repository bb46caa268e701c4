import type {BuildProgress} from '../actions/build/progress.ts';
import type {Preview} from '../actions/replan.ts';
import type {Outlook} from '../actions/watch/loop.ts';
import type {Planning} from '../workspace/planning.ts';
import type {
	Message,
	Outcome,
	Position,
	Prompt,
	Screen,
	Selection,
	State,
	View,
	WatchRequest,
} from './state.ts';

type NavigationAction =
	| {type: 'open'; screen: Screen; at?: Partial<Position>}
	| {type: 'move'; to: Partial<Position>}
	| {type: 'back'}
	| {type: 'backToPlanner'};

type PlanningAction =
	| {type: 'choose'; selection: Selection}
	| {type: 'undo'}
	| {type: 'refuseChoice'}
	| {type: 'reading'; step: string | undefined}
	| {type: 'reread'; planning: Planning; selection?: Selection}
	| {type: 'drafted'; preview: Preview; selection: Selection}
	| {type: 'refined'; preview: Preview};

type TaskAction =
	| {type: 'step'; step: string}
	| {type: 'progress'; progress: BuildProgress}
	| {type: 'built'; outcome: Outcome}
	| {type: 'watch'; request: WatchRequest}
	| {type: 'watchOutlook'; outlook: Outlook}
	| {type: 'watchBuilt'; outcome: Outcome}
	| {type: 'toggleAutomatic'}
	| {type: 'taskEnded'};

export type Action =
	| NavigationAction
	| PlanningAction
	| TaskAction
	| {type: 'prompt'; prompt: Prompt | undefined}
	| {type: 'say'; message: Message | undefined}
	| {type: 'end'; ending: NonNullable<State['ending']>};

const undoDepth = 200;

const viewOf = (screen: Screen, at?: Partial<Position>): View => ({
	screen,
	row: 0,
	column: 0,
	compile: undefined,
	filter: '',
	order: 0,
	...at,
});

export const initialState = (preview: Preview, selection: Selection): State => ({
	view: viewOf({name: 'planner', scope: {kind: 'targets'}}),
	below: [],
	selection,
	history: [],
	preview: {...preview, selection, isDraft: true},
});

export function reduce(state: State, action: Action): State {
	switch (action.type) {
		case 'open':
			return open(state, viewOf(action.screen, action.at));
		case 'move':
			return {...state, view: {...state.view, ...action.to}};
		case 'back':
			return back(state);
		case 'backToPlanner':
			return backToPlanner(state);
		case 'choose':
			return choose(state, action.selection);
		case 'undo':
			return undo(state);
		case 'refuseChoice':
			return refuseChoice(state);
		case 'reading':
			return {...state, reading: action.step};
		case 'reread':
			return {...state, reread: action.planning, selection: action.selection ?? state.selection};
		case 'drafted':
			return {
				...state,
				reread: undefined,
				preview: {...action.preview, selection: action.selection, isDraft: true},
			};
		case 'refined':
			return {...state, preview: {...state.preview, ...action.preview, isDraft: false}};
		case 'step':
			return {...state, task: {...state.task, step: action.step}};
		case 'progress':
			return {...state, task: {...state.task, progress: action.progress}};
		case 'built':
			return showResult(state, action.outcome);
		case 'watch':
			return startWatching(state, action.request);
		case 'watchOutlook':
			return {...changeWatch(state, {outlook: action.outlook}), task: {}};
		case 'watchBuilt':
			return finishRebuild(state, action.outcome);
		case 'toggleAutomatic':
			return changeWatch(state, {isAutomatic: !state.watch?.isAutomatic});
		case 'taskEnded':
			return {...state, task: undefined};
		case 'prompt':
			return {...state, prompt: action.prompt};
		case 'say':
			return state.message === action.message ? state : {...state, message: action.message};
		case 'end':
			return {...state, ending: state.ending ?? action.ending};
	}
}

const open = (state: State, view: View): State => ({
	...state,
	view,
	below: [state.view, ...state.below],
	prompt: undefined,
});

function back(state: State): State {
	const [view = state.view, ...below] = state.below;
	return {...state, view, below};
}

const backToPlanner = (state: State): State =>
	state.view.screen.name === 'planner' ? state : backToPlanner(back(state));

const choose = (state: State, selection: Selection): State => ({
	...state,
	selection,
	history: [state.selection, ...state.history].slice(0, undoDepth),
});

function undo(state: State): State {
	const [selection = state.selection, ...history] = state.history;
	return {...state, selection, history};
}

/** Goes back to the last selection that could be planned, and forgets those since. */
function refuseChoice(state: State): State {
	const {selection} = state.preview;
	const history = state.history.slice(state.history.indexOf(selection) + 1);
	return {...state, selection, history, reread: undefined};
}

const showResult = (state: State, outcome: Outcome): State =>
	open({...backToPlanner(state), outcome}, viewOf({name: 'result', outcome}));

const startWatching = (state: State, watch: WatchRequest): State =>
	open({...backToPlanner(state), watch, outcome: undefined}, viewOf({name: 'watch'}));

const changeWatch = (state: State, changes: Partial<NonNullable<State['watch']>>): State => ({
	...state,
	watch: state.watch && {...state.watch, ...changes},
});

function finishRebuild(state: State, outcome: Outcome): State {
	const lines = state.watch?.outlook?.lines ?? [];
	return {...changeWatch(state, {outlook: {lines, state: 'current'}}), outcome, task: {}};
}
