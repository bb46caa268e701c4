import {useInput} from 'ink';
import {UserError} from '../../support/errors.ts';
import {helpPage} from '../help.ts';
import {type Command, commandFor, explainIdleKey, type Handlers, nameOfKey} from '../keys.ts';
import {type Session, useSession} from '../session.ts';
import {escapeStopsTask} from '../state.ts';

/** These change no choice and start no task, and so work while one runs. */
const browsing = new Set<Command>([
	'up',
	'down',
	'pageUp',
	'pageDown',
	'top',
	'bottom',
	'left',
	'right',
	'pane',
	'sort',
	'rebuild',
	'autoBuild',
	'edit',
	'report',
	'back',
	'help',
	'quit',
]);

/** Gives each key to the screen's handler for it, or says why it does nothing. */
export function useKeys(handlers: Handlers): void {
	const session = useSession();
	const {state, dispatch, complain} = session;
	const screen = state.view.screen.name;

	const press = (key: string): void => {
		const command = commandFor(screen, key);
		const handler = command && {...commonHandlers(session), ...handlers}[command];
		if (!handler) throw new UserError(explainIdleKey(screen, key), '');
		if (state.task && !browsing.has(command))
			throw new UserError(`${key} must wait until this is done.`, 'Esc stops it.');
		handler(key);
	};

	useInput(
		(input, key) => {
			// <App> has these, since they work in a prompt too.
			if (key.ctrl && (input === 'c' || input === 'z')) return;
			if (state.message) dispatch({type: 'say', message: undefined});
			try {
				press(nameOfKey(input, key));
			} catch (error) {
				complain(error);
			}
		},
		{isActive: !state.prompt},
	);
}

function commonHandlers({state, dispatch, tasks}: Session): Handlers {
	const {screen, filter, compile} = state.view;
	return {
		back() {
			if (escapeStopsTask(state)) tasks.stopOne();
			else if (compile !== undefined) dispatch({type: 'move', to: {compile: undefined}});
			else if (filter !== '') dispatch({type: 'move', to: {filter: '', row: 0}});
			else if (state.below.length > 0) dispatch({type: 'back'});
			else throw new UserError('This is the first screen.', 'q quits.');
		},
		help: () => dispatch({type: 'open', screen: {name: 'page', ...helpPage(screen.name)}}),
		quit: () => dispatch({type: 'end', ending: 'quit'}),
	};
}
