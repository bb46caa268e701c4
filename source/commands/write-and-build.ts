import {type BuildOptions, type BuildResult, runBuild, succeeded} from '../build/build.ts';
import {failureHeadings, resultLines} from '../build/describe.ts';
import {asJson} from '../profile/exports.ts';
import {type Advice, advise, describeAction} from '../project/advice.ts';
import {reloadPlanning} from '../project/planning.ts';
import {exitCodes} from '../support/errors.ts';
import {shortenMiddle} from '../support/text.ts';
import {writeOverlay} from '../write/write.ts';
import type {CommonOptions} from './options.ts';
import {note, outputWidth, print, printJson} from './output.ts';
import {planSource} from './write.ts';

export type BuildFlags = {trace?: boolean; plan?: string};

const exitCodeOf = (result: BuildResult): number =>
	result.record.status === 'interrupted'
		? exitCodes.interrupted
		: succeeded(result)
			? exitCodes.done
			: exitCodes.failed;

const adviceLines = ({actions, notes}: Advice): string[] => [
	...actions.map(action => `${describeAction(action)} (${action.flags})`),
	...notes.map(line => shortenMiddle(line, 2 * outputWidth())),
];

export async function writeAndBuild(
	options: CommonOptions & BuildFlags,
	{targets, signal, headStart}: Pick<BuildOptions, 'targets' | 'signal' | 'headStart'>,
): Promise<number> {
	const source = planSource(options, true);
	const written = await writeOverlay(source.planning, {
		...source,
		signal,
		onStep: note,
		beforeChange: async () => headStart?.cancel(),
	});
	const result = await runBuild(written, {
		targets,
		trace: options.trace,
		signal,
		headStart,
		onStep: note,
		onLine: note,
	});
	const {record, failures, verdict} = result;
	const advice =
		succeeded(result) && record.jobs.length > 0 ? advise(reloadPlanning(written.planning)) : {actions: [], notes: []};
	if (options.json) printJson({...asJson(record), verification: verdict, advice});
	else
		print(...failureHeadings(written.planning.project.root, failures), ...resultLines(result), ...adviceLines(advice));
	return exitCodeOf(result);
}
