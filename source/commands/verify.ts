import {compareRun} from '../build/compare-run.ts';
import {verdictLines} from '../build/describe.ts';
import {verifyPools} from '../build/verify.ts';
import {requireBuild} from '../project/locate.ts';
import {reloadPlanning} from '../project/planning.ts';
import {exitCodes} from '../support/errors.ts';
import {inBuildDirectory, loadPlanning} from './common.ts';
import type {Handler} from './options.ts';
import {note, print, printJson} from './output.ts';

export const verify: Handler<{run?: string}> = (options, targets, signal) =>
	inBuildDirectory(options, async () => {
		let planning = loadPlanning(options);
		const comparison = options.run ? await compareRun(planning, options.run, targets, signal, note) : undefined;
		if (comparison) planning = reloadPlanning(planning);
		const {project} = planning;
		const pools = project.stored?.pools ?? [];
		const verdict = await verifyPools(
			{planning, build: requireBuild(project), commands: project.currentCommands, pools, signal},
			true,
		);
		const isGood = verdict.problems.length === 0 && comparison?.difference === undefined && !comparison?.failed;
		if (options.json) printJson({ok: isGood, ...verdict, run: comparison});
		else {
			print(...(pools.length > 0 ? verdictLines(verdict) : ['Nothing is sharded in this build directory']));
			if (comparison?.isRecordingOnly) print('Recorded the output of the unsharded build');
			else if (comparison) print(comparison.difference ?? 'The output equals that of the unsharded build');
			if (comparison?.failed) print('The command itself failed');
		}
		return isGood ? exitCodes.done : exitCodes.failed;
	});
