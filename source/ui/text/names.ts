import {descending, groupBy, largest, range, unique} from '../../support/collections.ts';
import {truncate} from './cells.ts';
import widthOf from './width.ts';

export type Shortener = {
	/** What is left out of most names at this width, such as `device_*_instance`. */
	pattern: (width: number) => string | undefined;
	shorten: (name: string, width: number) => string;
	longest: number;
};

/** A word with the separators after it. */
const wordsOf = (name: string): string[] => name.match(/[^_/:.\s-]+[_/:.\s-]*|[_/:.\s-]+/g) ?? [];

const bare = (word: string): string => word.replace(/[_/:.\s-]+$/, '');

/**
 * Shortens names by what they have in common, where any is too long. First goes the start and the
 * end that most of them share. Then go the commonest words, but not those that tell a name from
 * the two most like it.
 */
export function nameShortener(names: string[]): Shortener {
	const longest = largest(names, name => name.length);
	const {prefix, suffix} = findAffixes(names);
	const cores = unique(names.map(name => withoutAffixes(name, prefix, suffix))).sort();
	const positions = new Map(cores.map((core, index) => [core, index]));
	const uses = countWords(cores);

	const shorten = (name: string, width: number): string => {
		if (longest <= width) return truncate(name, width, 'middle');
		const core = withoutAffixes(name, prefix, suffix);
		const position = positions.get(core) ?? 0;
		const neighbours = [cores[position - 1] ?? core, cores[position + 1] ?? core];
		return omitWords(wordsOf(core), neighbours.map(wordsOf), uses, width);
	};
	const hasAffix = prefix !== '' || suffix !== '';
	const pattern = (width: number): string | undefined =>
		hasAffix && longest > width ? `${prefix}*${suffix}` : undefined;
	return {pattern, shorten, longest};
}

/** Affixes that would make two names look the same are not taken off. */
function findAffixes(names: string[]): {prefix: string; suffix: string} {
	const prefix = commonestRun(names.map(name => name.match(/[^_]*_/g) ?? [])).join('');
	const endings = names.map(name => (name.match(/_[^_]*/g) ?? []).toReversed());
	const suffix = commonestRun(endings).toReversed().join('');
	const cores = unique(names.map(name => withoutAffixes(name, prefix, suffix)));
	return cores.length === unique(names).length ? {prefix, suffix} : {prefix: '', suffix: ''};
}

/** The longest run of words that most of the sequences start with. */
function commonestRun(all: string[][]): string[] {
	const most = Math.max(2, all.length * 0.6);
	const run: string[] = [];
	for (let sharing = all; ;) {
		const groups = groupBy(sharing, words => words[run.length]);
		const [word, members = []] = [...groups].find(([, group]) => group.length >= most) ?? [];
		if (word === undefined) return run;
		run.push(word);
		sharing = members;
	}
}

function withoutAffixes(name: string, prefix: string, suffix: string): string {
	const start = name.startsWith(prefix) ? prefix.length : 0;
	const end = name.length - (name.endsWith(suffix) ? suffix.length : 0);
	return name.slice(start, end) || name;
}

/** How many of the names have each word. */
function countWords(names: string[]): Map<string, number> {
	const uses = new Map<string, number>();
	for (const name of names) {
		for (const word of new Set(wordsOf(name).map(bare))) uses.set(word, (uses.get(word) ?? 0) + 1);
	}
	return uses;
}

function omitWords(
	words: string[],
	neighbours: string[][],
	uses: Map<string, number>,
	width: number,
): string {
	const telling = neighbours.map(others => words.findIndex((word, at) => word !== others[at]));
	const spare = range(words.length).filter(index => !telling.includes(index));
	const omitted = new Set<number>();
	for (const index of descending(spare, at => uses.get(bare(words[at] ?? '')) ?? 0)) {
		if (omitted.size < words.length - 1 && widthOf(join(words, omitted)) > width)
			omitted.add(index);
	}
	return truncate(join(words, omitted), width, 'middle');
}

/** Each run of omitted words, with the separator before it, becomes one ellipsis. */
const join = (words: string[], omitted: Set<number>): string =>
	words
		.map((word, index) => (omitted.has(index) ? '…' : word))
		.join('')
		.replaceAll(/[_/:.\s-]*…+/g, '…');
