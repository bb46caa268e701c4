import {itemsAt} from '../../../lists/scanner/brackets.ts';
import type {Item} from '../../../plan/types.ts';
import {unique} from '../../../support/collections.ts';

/** What tells an instance from others, by the name of each part. */
export type Arguments = Map<string, string>;

/** A row's template and its arguments, with what its call adds. A whole file has none. */
export function argumentsOf({instance, source}: Item): Arguments {
	const {text, context} = instance;
	const open = text.search(/[<(]/);
	if (open < 0) return new Map();
	const names = source.parameterNamesOf?.(instance) ?? [];
	const values = itemsAt(text, open).map((value, index): [string, string] => [
		names[index] || `#${index + 1}`,
		value.replaceAll(/,\s+/g, ','),
	]);
	return new Map([['template', text.slice(0, open).trim()], ...callArguments(context), ...values]);
}

function callArguments(context: string): Array<[string, string]> {
	const open = context.indexOf('<');
	const values = open < 0 ? [context] : itemsAt(context, open);
	return values.filter(Boolean).map((value, index) => [`call #${index + 1}`, value]);
}

/** The names whose values are not the same for all, each with its values. */
export function findDiffering(all: Arguments[]): Map<string, string[]> {
	const values = new Map<string, Set<string>>();
	const names = unique(all.flatMap(own => [...own.keys()]));
	for (const name of names) {
		for (const own of all)
			values.getOrInsertComputed(name, () => new Set()).add(own.get(name) ?? '');
	}
	return new Map([...values].flatMap(([name, seen]) => (seen.size > 1 ? [[name, [...seen]]] : [])));
}

/** A name as at most `rows` lines, broken between its words, and no narrower than `least`. */
export function breakName(name: string, rows: number, least: number): string[] {
	const words = name.match(/[A-Z]+(?![a-z])\d*_?|[A-Z]?[^A-Z_ ]+[_ ]?|./g) ?? [];
	for (let width = least; ; width++) {
		const lines = fillLines(words, width);
		if (lines.length <= rows) return lines;
	}
}

function fillLines(words: string[], width: number): string[] {
	const lines: string[] = [];
	for (const word of words) {
		const last = lines.pop() ?? '';
		if (last === '' || last.length + word.length <= width) lines.push(last + word);
		else lines.push(last, word);
	}
	return lines;
}
