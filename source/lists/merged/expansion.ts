import * as z from 'zod';
import {unique, uniqueBy} from '../../support/collections.ts';
import {blankLiterals} from '../scanner/code.ts';
import {type Contents, readContents} from './contents.ts';
import {findLastingPragma} from './layout.ts';
import type {Refusal} from './refusal.ts';
import {isQualified, tokenize} from './tokens.ts';

/** One section of one file after preprocessing. */
const expandedSchema = z.object({
	file: z.number(),
	section: z.number(),
	code: z.string(),
	pragmas: z.array(z.string()),
	usesCounter: z.boolean(),
});

export const expansionSchema = z.array(expandedSchema);

export type Expanded = z.infer<typeof expandedSchema>;

/** Marks a section, so that it can be found in the preprocessor's output. */
export const markSection = (text: string, file: number, section: number): string =>
	`shard_tui_begin ${file} ${section} __COUNTER__\n${text}\nshard_tui_end __COUNTER__`;

const markedSection = /^shard_tui_begin (\d+) (\d+) (\d+)$([^]*?)\bshard_tui_end (\d+)$/gm;

/** A section on which the compiler's passes agree is given once. */
export function findSections(passes: string[]): Expanded[] {
	const sections = passes.flatMap(output =>
		Array.from(output.matchAll(markedSection), ([, file, section, before, text = '', after]) => ({
			file: Number(file),
			section: Number(section),
			code: text.replaceAll(/^[ \t]*#.*/gm, '').trim(),
			pragmas: Array.from(text.matchAll(/^[ \t]*#pragma (.*)/gm), ([, pragma = '']) => pragma),
			usesCounter: Number(after) !== Number(before) + 1,
		})),
	);
	return uniqueBy(sections, section => JSON.stringify(section));
}

/** Reads what became of a file that was preprocessed with these names replaced. */
export function readExpansion(
	sections: Expanded[],
	renames: ReadonlyMap<string, string>,
): Contents | Refusal {
	if (sections.some(section => section.usesCounter))
		return {
			reason: 'a macro uses __COUNTER__, which would have another value in a shard',
			near: [],
		};
	const problem =
		sections.map(({pragmas}) => findLastingPragma(pragmas)).find(Boolean) ??
		sections.map(({code}) => findSpellingProblem(code, renames)).find(Boolean);
	if (problem) return problem;

	const originals = new Map([...renames].map(([name, replacement]) => [replacement, name]));
	const restore = (code: string): string =>
		blankLiterals(code).replaceAll(/\bshard_tui_\w+/g, word => originals.get(word) ?? word);
	return readContents(sections.map(({section, code}) => ({index: section, bare: restore(code)})));
}

/** A macro may quote a name, paste it to another, qualify it, or have it in its own text. */
function findSpellingProblem(
	code: string,
	renames: ReadonlyMap<string, string>,
): Refusal | undefined {
	const tokens = tokenize(blankLiterals(code));
	const plain = tokens.filter((_, index) => !isQualified(tokens, index));
	const spellings = code.match(/\w*shard_tui_\w+/g) ?? [];
	const count = (words: string[], word: string): number =>
		words.filter(other => other === word).length;

	for (const [name, replacement] of renames) {
		const all = spellings.filter(spelling => spelling.includes(replacement));
		const others = [...renames.values()].filter(other => other !== replacement);
		const own = all.filter(spelling => !others.includes(spelling));
		if (own.length === count(plain, replacement) && !plain.includes(name)) continue;
		return {
			reason: `other files also have the name ${name}, and a macro depends on its spelling`,
			near: [name],
			fix: 'Give it a name of its own in each file.',
		};
	}
	const known = new Set(renames.values());
	if (unique(spellings).every(spelling => known.has(spelling))) return undefined;
	return {reason: 'a macro uses __BASE_FILE__, which would name the shard', near: []};
}
