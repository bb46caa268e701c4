import {openTerminal} from './terminal.ts';
import {testWith} from './tools.ts';

export const screenTest = testWith('tmux', 'cmake', 'ninja', 'c++');

/** The screens on two job slots, once the first plan is ready. */
export async function openPlanner(t, project, arguments_ = [], options = {}) {
	const terminal = await openTerminal(t, project, ['--jobs', '2', ...arguments_], options);
	await terminal.waitFor(text => /whole build|selected files/.test(text) && isPlanned(text));
	return terminal;
}

export const isPlanned = text => !/planning…|Expanding macros/.test(text);
