import {type Planning, planFor} from '../project/planning.ts';
import {exitCodes} from '../support/errors.ts';
import {plural} from '../support/text.ts';
import {hasEffect, reviewLines, reviewSummary} from '../write/describe.ts';
import {applySharedPlan, readSharedPlan} from '../write/shared-plan.ts';
import {type Review, reviewWrite, type WriteOptions, writeOverlay} from '../write/write.ts';
import {inBuildDirectory} from '../write/lock.ts';
import {loadPlanning} from './common.ts';
import type {CommonOptions, Handler} from './options.ts';
import {note, print, printJson} from './output.ts';
import {planJson, planLines} from './plan.ts';

type Options = {dryRun?: boolean; check?: boolean; plan?: string; inPlace?: boolean; yes?: boolean};

/** Where the shards come from: the planner, or a saved plan. */
export function planSource(
	options: CommonOptions & {plan?: string},
	keepsBuilt: boolean,
): {planning: Planning} & Pick<WriteOptions, 'makePlan' | 'reusesSlots'> {
	if (!options.plan)
		return {
			planning: loadPlanning(options),
			makePlan: planning => planFor(planning, {rebalance: options.rebalance, keepsBuilt}),
		};
	const shared = readSharedPlan(options.plan);
	const {only = ['**'], strategy, precision = [], genericOnly = []} = shared.choices;
	return {
		planning: loadPlanning(options, {only, strategy, precision, genericOnly}),
		makePlan: planning => applySharedPlan(planning, shared).plan,
		reusesSlots: false,
	};
}

const reviewJson = ({changed, stale, switches, reconfigures}: Review): object => ({
	written: changed,
	removed: stale,
	switches,
	reconfigures,
});

export const write: Handler<Options> = async (options, operands, signal) => {
	if (options.inPlace) return (await import('./write-in-place.ts')).writeInPlace(options, operands, signal);
	if (options.check && options.plan) return checkSharedPlan(options, options.plan);
	if (options.check || options.dryRun) {
		const {planning, makePlan, reusesSlots} = planSource(options, false);
		const review = reviewWrite(planning, makePlan(planning), {reusesSlots});
		if (options.json) printJson({upToDate: !hasEffect(review), ...reviewJson(review)});
		else print(...reviewLines(review), hasEffect(review) ? reviewSummary(review) : 'Up to date');
		return options.check && hasEffect(review) ? exitCodes.failed : exitCodes.done;
	}
	return inBuildDirectory(options, async () => {
		const source = planSource(options, false);
		const {planning, plan, review} = await writeOverlay(source.planning, {...source, signal, onStep: note});
		if (options.json) printJson({...planJson(planning, plan), ...reviewJson(review)});
		else print(...planLines(planning, plan), hasEffect(review) ? reviewSummary(review) : 'Up to date');
	});
};

function checkSharedPlan(options: CommonOptions, file: string): number {
	const {added, removed} = applySharedPlan(planSource({...options, plan: file}, false).planning, readSharedPlan(file));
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
