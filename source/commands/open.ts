import {UserError} from '../support/errors.ts';
import type {WatchRequest} from '../ui/state.ts';
import type {CommonOptions, Handler} from './options.ts';
import {hasTerminal} from './output.ts';

export const openScreens = async (options: CommonOptions, signal: AbortSignal, watch?: WatchRequest): Promise<number> =>
	(await import('../ui/start.tsx')).start(options, signal, watch);

export const open: Handler = (options, _operands, signal) => {
	if (hasTerminal() && !options.json) return openScreens(options, signal);
	throw new UserError(
		'The planner needs a terminal.',
		'Without one, use a command: shard-tui plan, write or build. See --help.',
	);
};
