import {failureHeadings, resultLines} from '../actions/build/describe.ts';
import {readProject} from '../actions/open.ts';
import {WatchLoop} from '../actions/watch/loop.ts';
import {exitCodes} from '../support/errors.ts';
import {shortenMiddle} from '../support/text.ts';
import {projectOptions} from './common.ts';
import {openScreens} from './open.ts';
import type {Handler} from './options.ts';
import {hasTerminal, note, outputWidth, print, printJson} from './output.ts';

export const watch: Handler<{auto?: boolean; run?: string}> = async (options, targets, signal) => {
	if (hasTerminal() && !options.json)
		return openScreens(options, signal, {
			targets,
			check: options.run,
			isAutomatic: options.auto ?? false,
		});

	// With no terminal there is no key to wait for.
	const planning = await readProject(projectOptions(options), {signal, onStep: note});
	const say = (...lines: string[]): void =>
		(options.json ? note : print)(
			lines.map(line => shortenMiddle(line, 2 * outputWidth())).join('\n'),
		);
	const totals = {builds: 0, failed: 0};
	await new WatchLoop(planning, {
		targets,
		check: options.run,
		isAutomatic: () => true,
		onStep: note,
		onLine: note,
		onOutlook: ({lines, state}) => say(...lines, ...(state === 'current' ? ['Watching'] : [])),
		onBuilt(result, check) {
			totals.builds++;
			totals.failed += Number(result.record.status === 'failed' || check?.passed === false);
			say(
				...failureHeadings(planning.project.root, result.failures),
				...resultLines(result, check),
				'Watching',
			);
		},
	}).run(signal);
	if (options.json) printJson(totals);
	return exitCodes.interrupted;
};
