import type {BuildProgress, BuildResult} from '../actions/build/run.ts';
import type {Check, Outlook} from '../actions/watch/loop.ts';
import type {Choices} from '../model/choices.ts';
import type {Plan} from '../plan/planner.ts';
import type {Preset} from '../project/config/resolve.ts';
import type {Advice} from '../workspace/advice.ts';
import type {Subject} from '../workspace/grid.ts';
import type {Planning} from '../workspace/planning.ts';

export type WatchRequest = {targets: string[]; check?: string; isAutomatic: boolean};

/** Lines of text for a screen of this width. */
export type Lines = (width: number) => string[];

export type Screen =
	| {name: 'loading' | 'setup' | 'planner' | 'build' | 'result' | 'watch'}
	| {name: 'presets'; presets: Preset[]}
	| {name: 'grid'; subject?: Subject}
	| {name: 'entries'; table: string}
	| {name: 'page'; title: string; lines: Lines}
	| {name: 'review'; title: string; lines: Lines; confirm(): void};

export type ScreenName = Screen['name'];

/** A screen, with where the user is in it. On a page, `row` is the first line shown. */
export type View = {
	screen: Screen;
	row: number;
	column: number;
	shard: number | undefined;
	filter: string;
};

export type Prompt = {
	label: string;
	text: string;
	onChange?(text: string): void;
	onSubmit(text: string): void;
};

export const sortOrders = ['time', 'name', 'size'] as const;

/** What undo gives back. */
export type Picked = {presets: string[]; overrides: Choices; rebalance: boolean};

export type State = {
	views: View[];
	sort: (typeof sortOrders)[number];
	planning?: Planning;
	rebalance: boolean;
	plan?: Plan;
	/** The plan is a quick one, and a better one is on its way. */
	isDraft: boolean;
	/** The wall time of the selected list at each shard count. */
	curve?: {list: string | undefined; counts: number[]; seconds: number[]};
	history: Picked[];
	prompt?: Prompt;
	message?: {text: string; isError: boolean};
	/** Set while a task runs, to what it is doing. */
	step?: string;
	progress?: BuildProgress;
	outcome?: {result: BuildResult; advice?: Advice; check?: Check};
	watch?: WatchRequest & {outlook?: Outlook};
};

export type Event =
	| {type: 'open' | 'replace'; screen: Screen}
	| {type: 'back' | 'home'}
	| {type: 'move'; to: Partial<Omit<View, 'screen'>>}
	| {type: 'remember'; picked: Picked}
	| {type: 'update'; changes: Partial<State>};

const viewOf = (screen: Screen): View => ({
	screen,
	row: 0,
	column: 0,
	shard: undefined,
	filter: '',
});

export const initialState: State = {
	views: [viewOf({name: 'loading'})],
	sort: 'time',
	rebalance: false,
	isDraft: false,
	history: [],
};

export const currentView = ({views}: State): View => views.at(-1)!;

const undoDepth = 200;

export function reduce(state: State, event: Event): State {
	const {views, history} = state;
	switch (event.type) {
		case 'open':
			return {...state, views: [...views, viewOf(event.screen)]};
		case 'replace':
			return {...state, views: views.with(-1, viewOf(event.screen))};
		case 'back':
			return {...state, views: views.slice(0, Math.max(1, views.length - 1))};
		case 'home':
			return {...state, views: views.slice(0, 1)};
		case 'move':
			return {...state, views: views.with(-1, {...currentView(state), ...event.to})};
		case 'remember':
			return {...state, history: [...history.slice(1 - undoDepth), event.picked]};
		case 'update':
			return {...state, ...event.changes};
	}
}

/** The state lives outside React, so that each key of a burst sees what the one before it did. */
export class Store {
	state = initialState;
	readonly #listeners = new Set<() => void>();

	readonly subscribe = (listener: () => void): (() => void) => {
		this.#listeners.add(listener);
		return () => this.#listeners.delete(listener);
	};

	dispatch(event: Event): void {
		this.state = reduce(this.state, event);
		for (const listener of this.#listeners) listener();
	}

	update(changes: Partial<State>): void {
		this.dispatch({type: 'update', changes});
	}
}
