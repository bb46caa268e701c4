import {placeOf} from '../lists/describe.ts';
import {headline} from '../profile/report.ts';
import {unique} from '../support/collections.ts';
import {plural} from '../support/text.ts';
import type {Check} from '../watch/loop.ts';
import type {BuildResult} from './build.ts';
import type {Diagnosis} from './diagnose.ts';
import type {Verdict} from './verify.ts';

export const failureHeading = (root: string, {instance, file, line = 1, output}: Diagnosis): string[] => [
	`Failed: ${file ? placeOf(root, {file, line}) : output}`,
	...(instance ? [`In ${instance}`] : []),
];

/** Shards often fail for one reason. */
export const failureHeadings = (root: string, failures: Diagnosis[]): string[] =>
	unique(failures.flatMap(failure => failureHeading(root, failure)));

export const resultLines = ({record, verdict}: BuildResult, check?: Check): string[] => [
	headline(record),
	...(verdict ? verdictLines(verdict) : []),
	...(check
		? [`${check.passed ? 'Passed' : 'Failed'}: ${check.command}`, ...(check.passed ? [] : check.output.split('\n'))]
		: []),
];

export const verdictLines = ({instances, problems}: Verdict): string[] =>
	problems.length === 0
		? [`Verified ${plural(instances, 'instance')}`]
		: [
				...problems.map(({kind, place, name}) => `${kind}: ${place ? `${place}: ` : ''}${name}`),
				`${plural(problems.length, 'problem')}; shard-tui build makes the shards again`,
			];
