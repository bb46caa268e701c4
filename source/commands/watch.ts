import {failureHeadings, resultLines} from '../actions/build/describe.ts';
import {readProject} from '../actions/open.ts';
import {WatchLoop} from '../actions/watch/loop.ts';
import {exitCodes} from '../support/errors.ts';
import {catchingInterrupts} from '../support/interrupts.ts';
import {shortenMiddle} from '../support/text.ts';
import {describeOnly} from '../workspace/account.ts';
import {progressOf, projectOptions} from './common.ts';
import {openScreens} from './open.ts';
import type {CommonOptions, Handler} from './options.ts';
import {hasTerminal, note, outputWidth, print, printJson} from './output.ts';

type Options = {auto?: boolean; run?: string};

export const watch: Handler<Options> = (options, targets, signal) => {
	if (!hasTerminal() || options.json) return watchWithoutScreens(options, targets, signal);
	const isAutomatic = options.auto ?? false;
	return openScreens(options, signal, {targets, check: options.run, isAutomatic});
};

/** There is no key to wait for, so every edit is built. */
async function watchWithoutScreens(
	options: CommonOptions & Options,
	targets: string[],
	signal: AbortSignal,
): Promise<number> {
	const planning = await readProject(projectOptions(options), progressOf(signal));
	const show = options.json ? note : print;
	const say = (...lines: string[]): void =>
		show(lines.map(line => shortenMiddle(line, 2 * outputWidth())).join('\n'));
	const selection = describeOnly(planning.choices);
	if (selection) say(selection);
	const totals = {builds: 0, failed: 0};
	const loop = new WatchLoop(planning, {
		targets,
		check: options.run,
		isAutomatic: () => true,
		onStep: note,
		onLine: note,
		onOutlook: ({lines, state}) => say(...lines, ...(state === 'current' ? ['Watching'] : [])),
		onBuilt(result, check) {
			totals.builds++;
			if (result.record.status === 'failed' || check?.passed === false) totals.failed++;
			const failures = failureHeadings(planning.project.root, result.failures);
			say(...failures, ...resultLines(result, check), 'Watching');
		},
	});
	await catchingInterrupts(() => loop.run(signal));
	if (options.json) printJson(totals);
	return exitCodes.interrupted;
}
