import type {Key} from 'ink';
import type {ScreenName} from './state.ts';

export type Binding = {
	keys: string[];
	does: string;
	/** The key and its word in the footer, for those that are shown there. */
	hint?: [key: string, word: string];
	on: ScreenName[] | 'all';
};

const lists: ScreenName[] = ['planner', 'entries'];
const planning: ScreenName[] = ['planner', 'grid'];

/**
 * The one table behind the key handler, the footer, the help screen and the manual.
 * The first match wins, and a narrow footer keeps the first hints.
 */
export const bindings = {
	up: {keys: ['↑', 'k'], does: 'move up', on: 'all'},
	down: {keys: ['↓', 'j'], does: 'move down', on: 'all'},
	pageUp: {keys: ['PgUp'], does: 'a page up', on: 'all'},
	pageDown: {keys: ['PgDn'], does: 'a page down', on: 'all'},
	top: {keys: ['Home'], does: 'to the top', on: 'all'},
	bottom: {keys: ['End'], does: 'to the end', on: 'all'},
	left: {keys: ['←'], does: 'the cell to the left', on: ['grid', 'instances']},
	right: {
		keys: ['→'],
		does: 'the cell to the right',
		hint: ['←→', 'column'],
		on: ['grid', 'instances'],
	},
	inspect: {
		keys: ['Enter'],
		does: 'open a target, list, shard or instance',
		hint: ['Enter', 'open'],
		on: [...lists, 'instances'],
	},
	toggle: {
		keys: ['Space'],
		does: 'turn a precision, architecture or cell on or off',
		hint: ['Space', 'on/off'],
		on: ['grid'],
	},
	setValue: {
		keys: ['Enter'],
		does: "set a cell's parameters",
		hint: ['Enter', 'set'],
		on: ['grid'],
	},
	pick: {keys: ['Enter'], does: 'use this preset', hint: ['Enter', 'use'], on: ['presets']},
	nearest: {
		keys: ['n'],
		does: 'use it, and keep the nearest row of a list that has no generic one',
		hint: ['n', 'nearest row'],
		on: ['presets'],
	},
	configure: {
		keys: ['Enter'],
		does: 'configure a build directory',
		hint: ['Enter', 'configure'],
		on: ['setup'],
	},
	confirm: {
		keys: ['Enter'],
		does: 'do what the review shows',
		hint: ['Enter', 'confirm'],
		on: ['review'],
	},
	apply: {keys: ['1', '2', '3', '4'], does: 'apply a piece of advice', on: ['result']},
	rebuild: {keys: ['b', 'Enter'], does: 'build the edit', hint: ['b', 'build'], on: ['watch']},
	build: {keys: ['b'], does: 'write and build', hint: ['b', 'build'], on: ['planner', 'result']},
	fewer: {keys: ['←', '-'], does: 'one shard fewer', on: planning},
	more: {keys: ['→', '+', '='], does: 'one shard more', hint: ['-+', 'shards'], on: planning},
	options: {
		keys: ['o'],
		does: 'options by architecture and precision',
		hint: ['o', 'options'],
		on: ['planner'],
	},
	presets: {keys: ['p'], does: 'pick a preset', hint: ['p', 'presets'], on: ['planner']},
	write: {keys: ['w'], does: 'review, then write', hint: ['w', 'write'], on: ['planner']},
	undo: {keys: ['z', 'u'], does: 'undo', hint: ['z', 'undo'], on: planning},
	pane: {
		keys: ['Tab'],
		does: 'switch between lists and their compiles',
		hint: ['Tab', 'compiles'],
		on: ['planner'],
	},
	filter: {keys: ['/'], does: 'filter', hint: ['/', 'filter'], on: lists},
	sort: {
		keys: ['s'],
		does: 'sort by time, name or size; instances by the marked column',
		hint: ['s', 'sort'],
		on: ['planner', 'instances'],
	},
	automatic: {
		keys: ['a'],
		does: 'let the planner choose the count',
		hint: ['a', 'auto'],
		on: planning,
	},
	generic: {keys: ['g'], does: 'keep only the generic instance, or all again', on: planning},
	architectures: {keys: ['n'], does: 'name the architectures', on: ['grid']},
	narrow: {
		keys: ['Space'],
		does: "work only on this row's files, or on all again",
		on: ['planner'],
	},
	only: {keys: ['f'], does: 'choose the files to work on, by glob', on: ['planner']},
	strategy: {keys: ['m'], does: 'balanced, modulo or none', on: ['planner']},
	rebalance: {keys: ['B'], does: 'plan afresh, even if built shards recompile', on: ['planner']},
	jobs: {keys: ['J'], does: 'set the job count', on: planning},
	memory: {keys: ['M'], does: 'set the memory budget', on: planning},
	savePreset: {keys: ['S'], does: 'save the choices as a preset', on: planning},
	autoBuild: {
		keys: ['a'],
		does: 'build each edit without a key',
		hint: ['a', 'auto'],
		on: ['watch'],
	},
	edit: {
		keys: ['e'],
		does: 'open $EDITOR at the failing row',
		hint: ['e', 'edit'],
		on: ['result', 'watch'],
	},
	report: {
		keys: ['r'],
		does: 'the report of the last build',
		hint: ['r', 'report'],
		on: ['result', 'watch', 'planner'],
	},
	verify: {
		keys: ['v'],
		does: 'check the built objects against the lists',
		hint: ['v', 'verify'],
		on: ['planner', 'result'],
	},
	compare: {
		keys: ['V'],
		does: 'compare the built objects with those of the original build',
		hint: ['V', 'compare'],
		on: ['planner', 'result'],
	},
	watch: {keys: ['W'], does: 'watch for edits', hint: ['W', 'watch'], on: ['planner', 'result']},
	inPlace: {keys: ['i'], does: "review an edit of the project's own files", on: planning},
	restore: {keys: ['R'], does: 'take everything out again', on: ['planner']},
	notices: {keys: ['!'], does: 'all notices about the plan', on: planning},
	back: {keys: ['Esc'], does: 'go back, or stop what is running', on: 'all'},
	help: {keys: ['?'], does: 'the keys, and what each figure and mark means', on: 'all'},
	quit: {keys: ['q'], does: 'quit', on: 'all'},
} satisfies Record<string, Binding>;

export type Command = keyof typeof bindings;

/** What a screen does for each command. A handler throws a `UserError` to say why it cannot. */
export type Handlers = Partial<Record<Command, (key: string) => void>>;

const allBindings = Object.entries(bindings) as Array<[Command, Binding]>;

export const bindingsOn = (screen: ScreenName): Array<[Command, Binding]> =>
	allBindings.filter(([, {on}]) => on === 'all' || on.includes(screen));

export const commandFor = (screen: ScreenName, key: string): Command | undefined =>
	bindingsOn(screen).find(([, {keys}]) => keys.includes(key))?.[0];

/** For a key that this screen has no use for. */
export function explainIdleKey(screen: ScreenName, key: string): string {
	const inPlanner = commandFor('planner', key);
	return inPlanner && !commandFor(screen, key)
		? `${key} works in the planner: ${bindings[inPlanner].does}. Esc goes back.`
		: `${key} does nothing here. ? lists the keys.`;
}

const specialKeys: Array<[keyof Key, string]> = [
	['upArrow', '↑'],
	['downArrow', '↓'],
	['leftArrow', '←'],
	['rightArrow', '→'],
	['pageUp', 'PgUp'],
	['pageDown', 'PgDn'],
	['home', 'Home'],
	['end', 'End'],
	['return', 'Enter'],
	['escape', 'Esc'],
	['tab', 'Tab'],
	['backspace', 'Backspace'],
	['delete', 'Delete'],
];

export function nameOfKey(input: string, key: Key): string {
	const special = specialKeys.find(([flag]) => key[flag]);
	if (special) return special[1];
	if (key.ctrl) return `Ctrl-${input}`;
	return input === ' ' ? 'Space' : input || 'That key';
}
