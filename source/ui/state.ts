import type {BuildProgress} from '../actions/build/progress.ts';
import type {BuildResult} from '../actions/build/run.ts';
import type {Built} from '../actions/build.ts';
import type {InPlacePreview} from '../actions/in-place.ts';
import type {Preview} from '../actions/replan.ts';
import type {Check, Outlook} from '../actions/watch/loop.ts';
import type {Item} from '../plan/types.ts';
import type {BuildRecord} from '../state/history.ts';
import type {Subject} from '../workspace/grid.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import type {Paragraph} from './text/paragraphs.ts';

export type WatchRequest = {targets: string[]; check?: string; isAutomatic: boolean};

/** What the planner's table lists: the targets, every list, or the lists of one target. */
export type Scope = {kind: 'targets'} | {kind: 'lists'} | {kind: 'target'; name: string};

/** What Enter does on a review. */
export type Operation = {kind: 'write' | 'restore'} | {kind: 'inPlace'; preview: InPlacePreview};

export type Page = {title: string; content: Paragraph[]};

export type Screen =
	| {name: 'setup' | 'presets' | 'build' | 'watch'}
	| {name: 'planner'; scope: Scope}
	| {name: 'instances'; title: string; items: Item[]}
	| {name: 'grid'; subject?: Subject}
	| {name: 'entries'; table: string}
	| {name: 'result'; outcome: Outcome}
	| {name: 'report'; record: BuildRecord; earlier: BuildRecord | undefined}
	| ({name: 'page'} & Page)
	| ({name: 'review'; operation: Operation} & Page);

export type ScreenName = Screen['name'];

/** Where the user is on a screen. On a page, `row` is the first line shown. */
export type Position = {
	row: number;
	column: number;
	/** The cursor among a row's compiles, while the keys are at work there. */
	compile: number | undefined;
	filter: string;
	/** The screen says what each order means. 0 is its default. */
	order: number;
};

export type View = Position & {screen: Screen};

/** All that the user has chosen, and so what undo gives back. */
export type Selection = {options: ProjectOptions; rebalance: boolean};

export type Question = 'filter' | 'only' | 'jobs' | 'memory' | 'architectures' | 'preset' | 'cell';

export type Prompt = {question: Question; label: string; text: string};

export type Message = {text: string; tone: 'good' | 'warning' | 'bad'};

export type Outcome = Partial<Pick<Built, 'advice' | 'fallbacks'>> & {
	result: BuildResult;
	check?: Check;
};

export type State = {
	view: View;
	/** The views that Esc goes back to, the last one first. */
	below: View[];
	selection: Selection;
	history: Selection[];
	/** It follows the selection: first as a draft, and then as the plan that a write would use. */
	preview: Preview & {selection: Selection; isDraft: boolean};
	/** The project as it was just read again, until the preview has caught up with it. */
	reread?: Planning;
	/** What the reading behind the screen is busy with. */
	reading?: string;
	prompt?: Prompt;
	message?: Message;
	/** Set while a task runs. Only a watch that waits for an edit has no step. */
	task?: {step?: string; progress?: BuildProgress};
	/** The last build of this session. */
	outcome?: Outcome;
	watch?: WatchRequest & {outlook?: Outlook};
	ending?: 'quit' | 'interrupted';
};

export const isOutdated = ({selection, preview, reread}: State): boolean =>
	reread !== undefined || preview.selection !== selection;

/** Esc only leaves text that the user has opened to read. */
export const escapeStopsTask = ({task, view}: State): boolean =>
	task !== undefined && view.screen.name !== 'page' && view.screen.name !== 'report';
