import {compareSavedPlan, previewChanges} from '../actions/preview.ts';
import {write as writeShards} from '../actions/write.ts';
import {reviewLines, reviewSummary} from '../overlay/describe.ts';
import {hasEffect, type Review} from '../overlay/review.ts';
import {exitCodes} from '../support/errors.ts';
import {formatSeconds, plural} from '../support/text.ts';
import {outlookOf} from '../workspace/outlook.ts';
import {progressOf, projectOptions} from './common.ts';
import type {CommonOptions, Handler} from './options.ts';
import {print, printJson} from './output.ts';
import {forecastSections, planJson} from './plan.ts';
import {selectionLines} from './text/account.ts';
import {heading, printSections} from './text/lines.ts';

type Options = {dryRun?: boolean; check?: boolean; plan?: string; inPlace?: boolean; yes?: boolean};

export const write: Handler<Options> = async (options, operands, signal) => {
	if (options.inPlace) {
		const {writeInPlace} = await import('./write-in-place.ts');
		return writeInPlace(options, operands, signal);
	}
	if (options.check && options.plan) return checkSavedPlan(options, options.plan, signal);
	return options.check || options.dryRun ? preview(options, signal) : writeNow(options, signal);
};

async function writeNow(options: CommonOptions & Options, signal: AbortSignal): Promise<void> {
	const request = {...options, ...progressOf(signal)};
	const {planning, plan, review} = await writeShards(projectOptions(options), request);
	const outlook = outlookOf(planning, plan);
	if (options.json) return printJson({...planJson(planning, plan, outlook), ...reviewJson(review)});

	const next = `Next: shard-tui build, about ${formatSeconds(outlook.commandSeconds)}`;
	printSections(...forecastSections(planning, plan, outlook), [
		summaryOf(review),
		...(hasEffect(review) ? [heading(`${next}; plain ninja builds the shards too`)] : []),
	]);
}

async function preview(options: CommonOptions & Options, signal: AbortSignal): Promise<number> {
	const request = {...options, ...progressOf(signal)};
	const {planning, review} = await previewChanges(projectOptions(options), request);
	if (options.json) printJson({upToDate: !hasEffect(review), ...reviewJson(review)});
	else
		printSections([...reviewLines(review), ...selectionLines(planning.choices), summaryOf(review)]);
	return options.check && hasEffect(review) ? exitCodes.failed : exitCodes.done;
}

async function checkSavedPlan(
	options: CommonOptions,
	file: string,
	signal: AbortSignal,
): Promise<number> {
	const {added, removed} = await compareSavedPlan(
		projectOptions(options),
		file,
		progressOf(signal),
	);
	const upToDate = added + removed === 0;
	if (options.json) printJson({upToDate, added, removed});
	else if (upToDate) print(`${file} is up to date`);
	else {
		print(
			`${file} is out of date: ${plural(added, 'instance')} added, ${removed} removed.`,
			`Make it again: shard-tui plan --save ${file}`,
		);
	}
	return upToDate ? exitCodes.done : exitCodes.failed;
}

const summaryOf = (review: Review): string =>
	hasEffect(review) ? reviewSummary(review) : 'Up to date';

const reviewJson = ({changed, stale, switches, reconfigures}: Review): object => ({
	written: changed,
	removed: stale,
	switches,
	reconfigures,
});
