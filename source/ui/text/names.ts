import {descending, range} from '../../support/collections.ts';
import {truncate, widthOf} from './cells.ts';

export type Shorten = (name: string, width: number) => string;

/** A word with the separators after it. */
const wordsOf = (name: string): string[] => name.match(/[^_/:.\s-]+[_/:.\s-]*|[_/:.\s-]+/g) ?? [];

const bare = (word: string): string => word.replace(/[_/:.\s-]+$/, '');

/**
 * Shortens names by what they have in common. The words that most of them have go first, and the
 * words that tell a name from the two most like it go last.
 */
export function nameShortener(names: string[]): Shorten {
	const sorted = names.toSorted();
	const positions = new Map(sorted.map((name, index) => [name, index]));
	const uses = countWords(sorted);
	const longest = sorted.reduce((most, name) => Math.max(most, name.length), 0);

	return (name, width) => {
		if (longest <= width) return truncate(name, width, 'middle');
		const words = wordsOf(name);
		const position = positions.get(name) ?? 0;
		const telling = [sorted[position - 1], sorted[position + 1]].map(other =>
			firstDifference(words, wordsOf(other ?? name)),
		);
		const shares = words.map(word => (uses.get(bare(word)) ?? 0) / sorted.length);
		const spare = range(words.length).filter(index => !telling.includes(index));
		const omitted = new Set<number>();
		for (const index of descending(spare, index => shares[index] ?? 0)) {
			const isAffix = index === 0 || index === words.length - 1;
			const isNoise = isAffix && sorted.length > 2 && (shares[index] ?? 0) > 0.6;
			if (omitted.size === words.length - 1) break;
			if (isNoise || widthOf(join(words, omitted)) > width) omitted.add(index);
		}
		return truncate(join(words, omitted), width, 'middle');
	};
}

/** How many of the names have each word. */
function countWords(names: string[]): Map<string, number> {
	const uses = new Map<string, number>();
	for (const name of names) {
		for (const word of new Set(wordsOf(name).map(bare))) uses.set(word, (uses.get(word) ?? 0) + 1);
	}
	return uses;
}

const firstDifference = (words: string[], others: string[]): number =>
	words.findIndex((word, index) => word !== others[index]);

/** Each run of omitted words, with the separator before it, becomes one ellipsis. */
const join = (words: string[], omitted: Set<number>): string =>
	words
		.map((word, index) => (omitted.has(index) ? '…' : word))
		.join('')
		.replaceAll(/[_/:.\s-]*…+/g, '…');
