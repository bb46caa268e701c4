import {createInterface} from 'node:readline/promises';
import {applyInPlace, previewInPlace} from '../actions/in-place.ts';
import {readProject} from '../actions/open.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import {catchingInterrupts} from '../support/interrupts.ts';
import {interrupted} from '../support/run.ts';
import {plural} from '../support/text.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {hasTerminal, note, print, printJson} from './output.ts';

type Options = {dryRun?: boolean; check?: boolean; yes?: boolean};

export const writeInPlace: Handler<Options> = async (options, _operands, signal) => {
	const planning = await readProject(projectOptions(options), progressOf(signal));
	const preview = previewInPlace(planning);
	const {edits, notes, diff, changesOrder} = preview;
	const show = options.json ? note : print;
	show([...diff, ...notes].join('\n'));

	const applied = edits.length > 0 && !options.dryRun && !options.check;
	if (applied && changesOrder && !options.yes) await confirmNewOrder(signal);
	if (applied) await catchingInterrupts(() => applyInPlace(planning, preview));

	const files = edits.map(({file}) => displayPath(planning.project.root, file));
	if (options.json) printJson({applied, files, changesOrder, notes, diff: diff.join('\n')});
	else if (applied) print(`Edited ${plural(files.length, 'file')}; shard-tui restore undoes it`);
	else if (files.length === 0) print('Nothing to change');
	return options.check && files.length > 0 ? exitCodes.failed : exitCodes.done;
};

async function confirmNewOrder(signal: AbortSignal): Promise<void> {
	const answer = hasTerminal() ? await ask('Change the order of registration? [y/N] ', signal) : '';
	if (/^\s*y/i.test(answer)) return;
	throw new UserError(
		'Nothing was edited, since the order of registration would change.',
		'Accept that with --yes, or keep the order by leaving out --in-place.',
	);
}

async function ask(question: string, signal: AbortSignal): Promise<string> {
	const terminal = createInterface({input: process.stdin, output: process.stderr, terminal: false});
	try {
		return await catchingInterrupts(() => terminal.question(question, {signal}));
	} catch {
		throw interrupted();
	} finally {
		terminal.close();
	}
}
