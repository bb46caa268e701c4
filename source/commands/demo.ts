import {prepareDemo} from '../actions/demo.ts';
import {build} from './build.ts';
import {progressOf} from './common.ts';
import {open} from './open.ts';
import type {Handler} from './options.ts';
import {hasTerminal} from './output.ts';
import {report} from './report.ts';

export const demo: Handler<{backend?: string}> = async (options, operands, signal) => {
	const [directory = 'shard-tui-demo'] = operands;
	const location = await prepareDemo({...options, ...progressOf(signal), directory});
	const inDemo = {...options, ...location};
	if (hasTerminal() && !options.json) return open(inDemo, [], signal);

	const exitCode = await build(inDemo, [], signal);
	return exitCode || options.json ? exitCode : report(inDemo, [], signal);
};
