import {failureHeadings, progressLine, resultLines} from '../actions/build/describe.ts';
import {type BuildOptions, type BuildResult, succeeded} from '../actions/build/run.ts';
import {type Built, build as buildProject} from '../actions/build.ts';
import {skippedJson} from '../actions/list.ts';
import {asJson} from '../profile/exports.ts';
import {exitCodes} from '../support/errors.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {canShowStatus, note, printJson, showStep} from './output.ts';
import {selectionLines} from './text/account.ts';
import {adviceLines, fallbackLines} from './text/build.ts';
import {failure, printSections} from './text/lines.ts';

type Options = {trace?: boolean; plan?: string};

export const build: Handler<Options> = async (options, targets, signal) => {
	const request = {...options, targets, ...progressOf(signal), ...followNinja()};
	const built = await buildProject(projectOptions(options), request);
	if (options.json) printJson(builtJson(built));
	else printBuilt(built);
	return exitCodeOf(built.result);
};

const ninjaStatus = /^\[\d+\/\d+\] /;

/** A terminal gets one line that is kept up to date, and a log gets all of ninja's lines. */
function followNinja(): Pick<BuildOptions, 'onLine' | 'onProgress'> {
	if (!canShowStatus()) return {onLine: note};
	return {
		onProgress: progress => showStep(progressLine(progress)),
		onLine(line) {
			if (!ninjaStatus.test(line)) note(line);
		},
	};
}

function printBuilt(built: Built): void {
	const {result, planning, fallbacks} = built;
	const {root} = planning.project;
	printSections(
		failureHeadings(root, result.failures).map(failure),
		fallbackLines(root, fallbacks),
		[...resultLines(result), ...selectionLines(planning.choices)],
		adviceLines(built),
	);
}

function builtJson({result, planning, advice, fallbacks}: Built): object {
	return {
		...asJson(result.record),
		verification: result.verdict,
		advice: advice ?? {actions: [], notes: []},
		fallbacks: fallbacks.map(entry => skippedJson(planning.project.root, entry)),
		only: planning.choices.only,
	};
}

function exitCodeOf(result: BuildResult): number {
	if (result.record.status === 'interrupted') return exitCodes.interrupted;
	return succeeded(result) ? exitCodes.done : exitCodes.failed;
}
