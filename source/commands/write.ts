import {readProject} from '../actions/open.ts';
import {withSavedChoices} from '../actions/plan.ts';
import {previewWrite, write as writeShards} from '../actions/write.ts';
import {reviewLines, reviewSummary} from '../overlay/describe.ts';
import {hasEffect, type Review} from '../overlay/write.ts';
import {exitCodes} from '../support/errors.ts';
import {plural} from '../support/text.ts';
import type {Planning} from '../workspace/planning.ts';
import {applySavedPlan, readSavedPlan} from '../workspace/saved-plan.ts';
import {projectOptions} from './common.ts';
import type {CommonOptions, Handler} from './options.ts';
import {note, print, printJson} from './output.ts';
import {planJson, planLines} from './plan.ts';

type Options = {dryRun?: boolean; check?: boolean; plan?: string; inPlace?: boolean; yes?: boolean};

const reviewJson = ({changed, stale, switches, reconfigures}: Review): object => ({
	written: changed,
	removed: stale,
	switches,
	reconfigures,
});

export const write: Handler<Options> = async (options, operands, signal) => {
	if (options.inPlace)
		return (await import('./write-in-place.ts')).writeInPlace(options, operands, signal);
	if (options.check || options.dryRun) {
		const planning = await readProject(withSavedChoices(projectOptions(options), options), {
			signal,
			onStep: note,
		});
		if (options.check && options.plan) return checkSavedPlan(options, planning, options.plan);
		const {review} = previewWrite(planning, options);
		if (options.json) printJson({upToDate: !hasEffect(review), ...reviewJson(review)});
		else print(...reviewLines(review), hasEffect(review) ? reviewSummary(review) : 'Up to date');
		return options.check && hasEffect(review) ? exitCodes.failed : exitCodes.done;
	}
	const {planning, plan, review} = await writeShards(projectOptions(options), {
		...options,
		signal,
		onStep: note,
	});
	if (options.json) printJson({...planJson(planning, plan), ...reviewJson(review)});
	else
		print(...planLines(planning, plan), hasEffect(review) ? reviewSummary(review) : 'Up to date');
	return exitCodes.done;
};

function checkSavedPlan(options: CommonOptions, planning: Planning, file: string): number {
	const {added, removed} = applySavedPlan(planning, readSavedPlan(file));
	const upToDate = added + removed === 0;
	if (options.json) printJson({upToDate, added, removed});
	else if (upToDate) print(`${file} is up to date`);
	else
		print(
			`${file} is out of date: ${plural(added, 'instance')} added, ${removed} removed.`,
			`Make it again: shard-tui plan --save ${file}`,
		);
	return upToDate ? exitCodes.done : exitCodes.failed;
}
