import {groupBy} from '../support/collections.ts';
import type {ObjectFacts} from './facts.ts';
import type {Finding} from './types.ts';

/**
 * A shard has another place in the link than its original had, and repeats or joins what its
 * originals ran at start-up and exit. So nothing may notice that a shard's initialisers run. A
 * stand-in keeps its original's place.
 */
export function findStartupChanges(family: ObjectFacts[]): Finding[] {
	const shards = family.filter(({role}) => role === 'shard');
	return [...shards.flatMap(findEffects), ...findSharedRegistry(family)];
}

function findEffects(shard: ObjectFacts): Finding[] {
	return shard.initialisers.flatMap(({phase, effects}) =>
		effects.slice(0, 1).map(symbol => ({
			objects: [shard],
			symbol,
			explain: name =>
				`code that runs at ${phase === 'start' ? 'start-up' : 'exit'} uses ${name}, ` +
				'and shards could change how often or in what order it runs',
		})),
	);
}

/**
 * The initialisers of one instance's variables may add to an inline variable that all of the
 * objects set up.
 */
function findSharedRegistry(family: ObjectFacts[]): Finding[] {
	const guards = family.flatMap(object => {
		const names = new Set(object.initialisers.flatMap(({guarded}) => guarded));
		return [...names].map(name => ({name, object}));
	});
	const holders = [...groupBy(guards, ({name}) => name).values()];
	const widest = Math.max(0, ...holders.map(({length}) => length));
	const narrower = holders.find(({length}) => length < widest);
	if (!narrower) return [];
	const explain = (name: string): string =>
		`${name} is set up at start-up beside other variables, and shards could change their order`;
	return [{objects: family, symbol: narrower[0].name, explain}];
}
