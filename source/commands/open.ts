import {UserError} from '../support/errors.ts';
import {catchingInterrupts} from '../support/interrupts.ts';
import type {WatchRequest} from '../ui/state.ts';
import {projectOptions} from './common.ts';
import type {CommonOptions, Handler} from './options.ts';
import {clearStatus, hasTerminal, print} from './output.ts';

export async function openScreens(
	options: CommonOptions,
	signal: AbortSignal,
	watch?: WatchRequest,
): Promise<number> {
	const {start} = await import('../ui/start.tsx');
	const request = {project: projectOptions(options), rebalance: options.rebalance, watch};
	clearStatus();
	// The screens must give the terminal back.
	const {exitCode, summary} = await catchingInterrupts(() => start(request, signal));
	print(...summary);
	return exitCode;
}

export const open: Handler = (options, _operands, signal) => {
	if (hasTerminal() && !options.json) return openScreens(options, signal);
	throw new UserError(
		'The planner needs a terminal.',
		'Without one, use a command: shard-tui plan, write or build. See --help.',
	);
};
