import path from 'node:path';
import type {Instance} from '../model/instance.ts';
import {type Precision, parsePrecision} from '../model/precision.ts';
import {cached, unique} from '../support/collections.ts';
import type {Source} from './types.ts';

/** Two-letter spellings are for typing: in C++ names they mean other things, as in `.dp.cpp`. */
const namedIn = (text: string): Precision[] =>
	unique(
		text
			.split(/[^A-Za-z\d]+/)
			.flatMap(word => (/^[hsd]p$|^single$/i.test(word) ? [] : (parsePrecision(word) ?? []))),
	);

const bySite = new WeakMap<Source, Map<string, Precision[]>>();

/**
 * From the first of these to name any: the file, the list, the call, the row. A row comes last, and counts only with its
 * first type, because it also names its accumulator. Empty for an instance that every selection keeps.
 */
export function precisionsOf(source: Source, instance: Instance): Precision[] {
	const named = cached(
		cached(bySite, source, () => new Map()),
		instance.site,
		() =>
			[path.basename(source.path), instance.list, instance.context]
				.map(namedIn)
				.find(found => found.length > 0) ?? [],
	);
	return named.length > 0
		? named
		: namedIn(instance.text.slice(instance.text.search(/[<(]/) + 1)).slice(0, 1);
}
