import {failureHeadings, resultLines} from '../actions/build/describe.ts';
import {type BuildResult, succeeded} from '../actions/build/run.ts';
import {build as buildProject} from '../actions/build.ts';
import {asJson} from '../profile/exports.ts';
import {exitCodes} from '../support/errors.ts';
import {shortenMiddle} from '../support/text.ts';
import {type Advice, describeAction} from '../workspace/advice.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {note, outputWidth, print, printJson} from './output.ts';

function exitCodeOf(result: BuildResult): number {
	if (result.record.status === 'interrupted') return exitCodes.interrupted;
	return succeeded(result) ? exitCodes.done : exitCodes.failed;
}

const adviceLines = ({actions, notes}: Advice): string[] => [
	...actions.map(action => `${describeAction(action)} (${action.flags})`),
	...notes.map(line => shortenMiddle(line, 2 * outputWidth())),
];

export const build: Handler<{trace?: boolean; plan?: string}> = async (
	options,
	targets,
	signal,
) => {
	const request = {...options, targets, signal, onStep: note, onLine: note};
	const {
		result,
		planning,
		advice = {actions: [], notes: []},
	} = await buildProject(projectOptions(options), request);
	const {record, failures, verdict} = result;
	if (options.json) printJson({...asJson(record), verification: verdict, advice});
	else
		print(
			...failureHeadings(planning.project.root, failures),
			...resultLines(result),
			...adviceLines(advice),
		);
	return exitCodeOf(result);
};
