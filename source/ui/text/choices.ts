import type {Choices} from '../../model/choices.ts';
import {formatBytes, plural} from '../../support/text.ts';

/** Each choice that is not automatic, in a few words. The header shows a selection of files. */
export function describeChoices(choices: Choices): string[] {
	const {strategy = 'balanced', shards, listShards = {}, jobs, memory} = choices;
	const {arch = [], precision = [], genericOnly = [], set = []} = choices;
	const nearest = choices.keepNearest ? ' or nearest' : '';
	const phrases = [
		precision.length > 0 && `precisions ${precision.join(' ')}`,
		arch.length > 0 && `architectures ${arch.join(' ')}`,
		genericOnly.length > 0 && `generic${nearest} rows of ${genericOnly.map(nameGlob).join(' ')}`,
		strategy !== 'balanced' && `strategy ${strategy}`,
		shards !== undefined && plural(shards, 'shard'),
		...Object.entries(listShards).map(([name, count]) => `${plural(count, 'shard')} for ${name}`),
		...set,
		jobs !== undefined && plural(jobs, 'job'),
		memory !== undefined && `${formatBytes(memory)} of memory`,
		choices.lean === false && 'no lean host pass',
	];
	return phrases.filter(phrase => phrase !== false);
}

const nameGlob = (glob: string): string => (glob === '*' ? 'all lists' : glob);

export const describeParameters = (parameters: Record<string, string>): string =>
	Object.entries(parameters)
		.map(pair => pair.join('='))
		.join(' ');
