import type {Diagnosis} from '../../build/diagnose.ts';
import {placeOf} from '../../lists/describe.ts';
import {headline, outcomeLines} from '../../profile/summary.ts';
import type {BuildRecord} from '../../state/history.ts';
import {descending, median, unique} from '../../support/collections.ts';
import {formatBytes, formatSeconds, plural} from '../../support/text.ts';
import type {Verdict} from '../verify/instances.ts';
import type {Check} from '../watch/loop.ts';
import type {BuildProgress} from './progress.ts';
import type {BuildResult} from './run.ts';

export function progressLine(progress: BuildProgress): string {
	const {finished, total, running, bytes, elapsed, secondsLeft} = progress;
	const steps = total > 0 ? `[${finished}/${total}] ` : '';
	const times = `${formatSeconds(elapsed)} gone, about ${formatSeconds(secondsLeft)} left`;
	return `${steps}${running.length} running, ${formatBytes(bytes)}, ${times}`;
}

export const resultLines = ({record, verdict}: BuildResult, check?: Check): string[] => [
	headline(record),
	...outcomeLines(record),
	...surpriseLines(record),
	...(verdict ? verdictLines(verdict) : []),
	...(check ? checkLines(check) : []),
];

export function failureHeading(root: string, diagnosis: Diagnosis): string[] {
	const {instance, file, line = 1, output} = diagnosis;
	const place = file ? placeOf(root, {file, line}) : output;
	return [`Failed: ${place}`, ...(instance ? [`In ${instance}`] : [])];
}

/** Shards often fail for one reason. */
export const failureHeadings = (root: string, failures: Diagnosis[]): string[] =>
	unique(failures.flatMap(failure => failureHeading(root, failure)));

const surprise = {factor: 2, seconds: 30};

/** A shard's time does not say which of its rows is dear. */
export function surpriseLines({jobs, trace}: Pick<BuildRecord, 'jobs' | 'trace'>): string[] {
	const shards = jobs.flatMap(job =>
		job.instances && job.predictedSeconds
			? {...job, overrun: job.seconds / job.predictedSeconds}
			: [],
	);
	const [worst, ...others] = descending(shards, ({overrun}) => overrun);
	if (trace || !worst || worst.instances === 1 || worst.seconds < surprise.seconds) return [];
	// Against the others, since a guess may be wrong for all of them alike.
	const factor = worst.overrun / (median(others.map(({overrun}) => overrun)) ?? worst.overrun);
	if (factor < surprise.factor) return [];
	const advice = 'build --trace finds the dear row when it next compiles';
	return [`${worst.name} overran the others ${factor.toFixed(1)}x; ${advice}`];
}

export function verdictLines({instances, problems}: Verdict): string[] {
	if (problems.length === 0) return [`Verified ${plural(instances, 'instance')}`];
	// With --only, `build` makes objects and runs no link.
	const advice = problems.every(({kind}) => kind === 'not linked')
		? 'ninja runs the links, and shows why if one fails'
		: 'shard-tui build makes the shards again';
	return [
		...problems.map(({kind, place, name}) => [kind, place, name].filter(Boolean).join(': ')),
		`${plural(problems.length, 'problem')}; ${advice}`,
	];
}

const checkLines = ({passed, command, output}: Check): string[] =>
	passed ? [`Passed: ${command}`] : [`Failed: ${command}`, ...output.split('\n')];
