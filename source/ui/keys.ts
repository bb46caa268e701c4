import type {Key} from 'ink';
import type {ScreenName} from './state.ts';

type Binding = {
	keys: string[];
	does: string;
	/** Its word in the footer, for the keys that are shown there. */
	hint?: string;
	on: ScreenName[] | 'all';
};

const lists: ScreenName[] = ['planner', 'entries'];
const planning: ScreenName[] = ['planner', 'grid'];

/** The one table behind the key handler, the footer, the help screen and the manual. The first match wins. */
export const bindings = {
	up: {keys: ['↑', 'k'], does: 'move up', on: 'all'},
	down: {keys: ['↓', 'j'], does: 'move down', on: 'all'},
	pageUp: {keys: ['PgUp'], does: 'a page up', on: 'all'},
	pageDown: {keys: ['PgDn'], does: 'a page down', on: 'all'},
	top: {keys: ['Home'], does: 'to the top', on: 'all'},
	bottom: {keys: ['End'], does: 'to the end', on: 'all'},
	left: {keys: ['←'], does: 'the cell to the left', on: ['grid']},
	right: {keys: ['→'], does: 'the cell to the right', on: ['grid']},
	fewer: {keys: ['←', '-'], does: 'one shard fewer', on: planning},
	more: {keys: ['→', '+', '='], does: 'one shard more', hint: 'shards', on: planning},
	toggle: {
		keys: ['Space'],
		does: 'turn a precision, architecture or cell on or off',
		hint: 'on/off',
		on: ['grid'],
	},
	setValue: {keys: ['Enter'], does: "set a cell's parameters", hint: 'set', on: ['grid']},
	automatic: {keys: ['a'], does: 'let the planner choose the count', hint: 'auto', on: planning},
	generic: {keys: ['g'], does: 'keep only the generic instance, or all again', on: planning},
	architectures: {keys: ['n'], does: 'name the architectures', on: ['grid']},
	inspect: {keys: ['Enter'], does: 'the instances of a list or shard', on: lists},
	pane: {keys: ['Tab'], does: 'switch between lists and shards', on: ['planner']},
	narrow: {
		keys: ['Space'],
		does: "work only on this list's files, or on all again",
		on: ['planner'],
	},
	only: {keys: ['f'], does: 'choose the files to work on, by glob', on: ['planner']},
	strategy: {keys: ['m'], does: 'balanced, modulo or none', on: ['planner']},
	rebalance: {keys: ['B'], does: 'plan afresh, even if built shards recompile', on: ['planner']},
	jobs: {keys: ['J'], does: 'set the job count', on: planning},
	memory: {keys: ['M'], does: 'set the memory budget', on: planning},
	options: {
		keys: ['o'],
		does: 'options by architecture and precision',
		hint: 'options',
		on: ['planner'],
	},
	presets: {keys: ['p'], does: 'pick a preset', hint: 'presets', on: ['planner']},
	savePreset: {keys: ['S'], does: 'save the choices as a preset', on: planning},
	configure: {
		keys: ['Enter'],
		does: 'configure a build directory',
		hint: 'configure',
		on: ['setup'],
	},
	confirm: {keys: ['Enter'], does: 'do what the review shows', hint: 'confirm', on: ['review']},
	apply: {keys: ['1', '2', '3', '4'], does: 'apply a piece of advice', on: ['result']},
	write: {keys: ['w'], does: 'review, then write', hint: 'write', on: ['planner']},
	rebuild: {keys: ['b', 'Enter'], does: 'build the edit', hint: 'build', on: ['watch']},
	build: {keys: ['b'], does: 'write and build', hint: 'build', on: ['planner', 'result']},
	autoBuild: {keys: ['a'], does: 'build each edit without a key', hint: 'auto', on: ['watch']},
	edit: {
		keys: ['e'],
		does: 'open $EDITOR at the failing row',
		hint: 'edit',
		on: ['result', 'watch'],
	},
	watch: {keys: ['W'], does: 'watch for edits', on: ['planner', 'result']},
	report: {
		keys: ['r'],
		does: 'the report of the last build',
		hint: 'report',
		on: ['result', 'watch', 'planner'],
	},
	verify: {
		keys: ['v'],
		does: 'check the built objects against the lists',
		on: ['planner', 'result'],
	},
	inPlace: {keys: ['i'], does: "review an edit of the project's own files", on: planning},
	restore: {keys: ['R'], does: 'take everything out again', on: ['planner']},
	notices: {keys: ['!'], does: 'all notices about the plan', on: planning},
	filter: {keys: ['/'], does: 'filter', hint: 'filter', on: lists},
	sort: {keys: ['s'], does: 'sort by time, name or size', on: ['planner']},
	undo: {keys: ['z', 'u'], does: 'undo', hint: 'undo', on: planning},
	back: {keys: ['Esc'], does: 'go back, or stop what is running', hint: 'back', on: 'all'},
	help: {keys: ['?'], does: 'these keys', hint: 'help', on: 'all'},
	quit: {keys: ['q'], does: 'quit', hint: 'quit', on: 'all'},
} satisfies Record<string, Binding>;

export type Action = keyof typeof bindings;

export const bindingsOn = (screen: ScreenName): Array<[Action, Binding]> =>
	(Object.entries(bindings) as Array<[Action, Binding]>).filter(
		([, {on}]) => on === 'all' || on.includes(screen),
	);

export const actionFor = (screen: ScreenName, key: string): Action | undefined =>
	bindingsOn(screen).find(([, {keys}]) => keys.includes(key))?.[0];

const keyNames = {
	upArrow: '↑',
	downArrow: '↓',
	leftArrow: '←',
	rightArrow: '→',
	pageUp: 'PgUp',
	pageDown: 'PgDn',
	home: 'Home',
	end: 'End',
	return: 'Enter',
	escape: 'Esc',
	tab: 'Tab',
	backspace: 'Backspace',
	delete: 'Backspace',
} satisfies Partial<Record<keyof Key, string>>;

const characterNames: Record<string, string> = {
	' ': 'Space',
	'\r': 'Enter',
	'\n': 'Enter',
	'\t': 'Tab',
	'\x7F': 'Backspace',
	'\x03': 'Ctrl-c',
};

/** Keys typed in a burst arrive as one input. */
export function namesOfKeys(input: string, key: Key): string[] {
	const special = Object.entries(keyNames).find(([flag]) => key[flag as keyof Key]);
	if (special) return [special[1]];
	return key.ctrl
		? [`Ctrl-${input}`]
		: Array.from(input, character => characterNames[character] ?? character);
}
