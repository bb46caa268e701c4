import {placeOf} from '../lists/describe.ts';
import {plural} from '../support/text.ts';
import type {Diagnosis} from './diagnose.ts';
import type {Verdict} from './verify.ts';

export const failureHeading = (root: string, {instance, file, line = 1, output}: Diagnosis): string[] => [
	`Failed: ${file ? placeOf(root, {file, line}) : output}`,
	...(instance ? [`In ${instance}`] : []),
];

export const verdictLines = ({instances, problems}: Verdict): string[] =>
	problems.length === 0
		? [`Verified ${plural(instances, 'instance')}`]
		: [
				...problems.map(({kind, place, name}) => `${kind}: ${place ? `${place}: ` : ''}${name}`),
				`${plural(problems.length, 'problem')}; shard-tui build makes the shards again`,
			];
