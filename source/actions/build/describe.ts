import type {Diagnosis} from '../../build/diagnose.ts';
import {placeOf} from '../../lists/describe.ts';
import {headline} from '../../profile/report.ts';
import type {BuildRecord, JobRecord} from '../../state/history.ts';
import {descending, unique} from '../../support/collections.ts';
import {plural} from '../../support/text.ts';
import type {Verdict} from '../verify/instances.ts';
import type {Check} from '../watch/loop.ts';
import type {BuildResult} from './run.ts';

export const failureHeading = (
	root: string,
	{instance, file, line = 1, output}: Diagnosis,
): string[] => [
	`Failed: ${file ? placeOf(root, {file, line}) : output}`,
	...(instance ? [`In ${instance}`] : []),
];

/** Shards often fail for one reason. */
export const failureHeadings = (root: string, failures: Diagnosis[]): string[] =>
	unique(failures.flatMap(failure => failureHeading(root, failure)));

const surprise = {factor: 2, seconds: 30};

/** A shard's time alone does not say which of its rows is dear, and the next plan would spread the excess over all. */
export function surpriseLines({jobs, trace}: Pick<BuildRecord, 'jobs' | 'trace'>): string[] {
	const overrun = ({seconds, predictedSeconds}: JobRecord): number => seconds / predictedSeconds!;
	const shards = descending(
		jobs.filter(({instances, predictedSeconds}) => instances && predictedSeconds),
		overrun,
	);
	const [worst] = shards;
	if (trace || !worst || worst.instances === 1 || worst.seconds < surprise.seconds) return [];
	// Against the others, since a guess may be wrong for all of them alike.
	const factor = overrun(worst) / overrun(shards[shards.length >> 1]!);
	return factor < surprise.factor
		? []
		: [
				`${worst.name} overran the others ${factor.toFixed(1)}x; build --trace finds the dear row when it next compiles`,
			];
}

export const resultLines = ({record, verdict}: BuildResult, check?: Check): string[] => [
	headline(record),
	...surpriseLines(record),
	...(verdict ? verdictLines(verdict) : []),
	...(check
		? [
				`${check.passed ? 'Passed' : 'Failed'}: ${check.command}`,
				...(check.passed ? [] : check.output.split('\n')),
			]
		: []),
];

export const verdictLines = ({instances, problems}: Verdict): string[] =>
	problems.length === 0
		? [`Verified ${plural(instances, 'instance')}`]
		: [
				...problems.map(({kind, place, name}) => `${kind}: ${place ? `${place}: ` : ''}${name}`),
				`${plural(problems.length, 'problem')}; shard-tui build makes the shards again`,
			];
