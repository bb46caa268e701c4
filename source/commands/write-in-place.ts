import {createInterface} from 'node:readline/promises';
import {readProject} from '../actions/open.ts';
import {applyInPlace, diffLines} from '../in-place/edits.ts';
import {proposeInPlace} from '../in-place/propose.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import {interrupted} from '../support/run.ts';
import {plural} from '../support/text.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {hasTerminal, note, print, printJson} from './output.ts';

export const writeInPlace: Handler<{dryRun?: boolean; check?: boolean; yes?: boolean}> = async (
	options,
	_operands,
	signal,
) => {
	const planning = await readProject(projectOptions(options), {signal, onStep: note});
	const {project} = planning;
	const {edits, notes, changesOrder} = proposeInPlace(planning);
	const diff = diffLines(project.root, edits);
	(options.json ? note : print)([...diff, ...notes].join('\n'));

	const applies = edits.length > 0 && !options.dryRun && !options.check;
	if (applies && changesOrder && !options.yes) await confirm(signal);
	if (applies) await applyInPlace(project, edits);
	if (options.json)
		printJson({
			applied: applies,
			files: edits.map(({file}) => displayPath(project.root, file)),
			changesOrder,
			notes,
			diff: diff.join('\n'),
		});
	else if (applies) print(`Edited ${plural(edits.length, 'file')}; shard-tui restore undoes it`);
	else if (edits.length === 0) print('Nothing to change');
	return options.check && edits.length > 0 ? exitCodes.failed : exitCodes.done;
};

async function confirm(signal: AbortSignal): Promise<void> {
	const declined = new UserError(
		'Nothing was edited, since the order of registration would change.',
		'Accept that with --yes, or keep the order with the overlay: shard-tui write',
	);
	if (!hasTerminal()) throw declined;
	const terminal = createInterface({input: process.stdin, output: process.stderr, terminal: false});
	try {
		const answer = await terminal
			.question('Change the order of registration? [y/N] ', {signal})
			.catch(() => Promise.reject(interrupted()));
		if (!/^\s*y/i.test(answer)) throw declined;
	} finally {
		terminal.close();
	}
}
