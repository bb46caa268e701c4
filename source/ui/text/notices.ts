import type {Preview} from '../../actions/replan.ts';
import {describeHeldBack} from '../../plan/explain.ts';
import {formatSeconds} from '../../support/text.ts';
import {planNotices} from '../../workspace/notices.ts';

/** What the user must know about a plan besides its figures, the most pressing first. */
export function noticesOf({planning, plan, outlook}: Preview): string[] {
	const heldBack = describeHeldBack(plan)?.replace('--rebalance', 'B');
	const probe =
		outlook.probe &&
		`Most costs are guesses. shard-tui costs --probe measures some in ~${formatSeconds(outlook.probe.seconds)}`;
	return [heldBack, ...planNotices(planning, plan), probe].filter(notice => notice !== undefined);
}
