import type {BuiltSource} from '../lists/sources.ts';
import type {Choices} from '../model/choices.ts';
import {parsePrecision} from '../model/precision.ts';
import type {List} from '../plan/types.ts';
import {digest} from '../support/files.ts';

/** Equal for choices that build the same instances for the same architectures. */
export function selectionKey({arch = [], precision = [], genericOnly = [], keepNearest}: Choices) {
	return JSON.stringify([arch, precision, genericOnly, ...(keepNearest ? ['nearest'] : [])]);
}

/**
 * A digest of the choices that decide a source's shards. A plan is kept only while it is the same.
 */
export function requestReader(choices: Choices, lists: List[]): (source: BuiltSource) => string {
	const {strategy = 'balanced', shards, memory, listShards = {}} = choices;
	const byPrecision = Object.entries(listShards).filter(([name]) => parsePrecision(name));
	const shared = JSON.stringify([strategy, shards, memory, selectionKey(choices), byPrecision]);

	const counts = new Map<BuiltSource, string[]>();
	for (const {name, sources} of lists.filter(list => Object.hasOwn(listShards, list.name))) {
		for (const source of sources)
			counts.getOrInsertComputed(source, () => []).push(`${name}=${listShards[name]}`);
	}
	const digests = new Map<string, string>();
	return source => {
		const own = counts.get(source)?.join() ?? '';
		return digests.getOrInsertComputed(own, () => digest(shared + own, 6));
	};
}

/** As the stored plan holds a request. */
export const storedRequest = (request: string, jobs: number): string => `${request} ${jobs}`;

/** Without `jobs`, at any job count. */
export const isStoredRequest = (stored: string, request: string, jobs?: number): boolean =>
	jobs === undefined ? stored.startsWith(`${request} `) : stored === storedRequest(request, jobs);
