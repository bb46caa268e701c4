import chalk from 'chalk';
import wrapAnsi from 'wrap-ansi';
import {largest, sum} from '../../support/collections.ts';
import {columns, printable, shortenMiddle} from '../../support/text.ts';
import {outputWidth, writeResult} from '../output.ts';

/** Styles are added last, since text from a project must not bring its own. */
export type Line = string | {text: string; style: 'bold' | 'dim' | 'yellow' | 'red'};

export const heading = (text: string): Line => ({text, style: 'bold'});
export const subdued = (text: string): Line => ({text, style: 'dim'});
export const warning = (text: string): Line => ({text, style: 'yellow'});
export const failure = (text: string): Line => ({text, style: 'red'});

/** Prints groups of lines, with a blank line between them. Empty groups are left out. */
export function printSections(...sections: Line[][]): void {
	const paragraphs = sections
		.filter(lines => lines.length > 0)
		.map(lines => lines.map(render).join('\n'));
	if (paragraphs.length > 0) writeResult(paragraphs.join('\n\n'));
}

/** The rows of a terminal that `printSections` fills. */
export function heightOf(sections: Line[][]): number {
	const printed = sections.filter(lines => lines.length > 0);
	return sum(printed.flat(), line => textOf(line).split('\n').length) + printed.length - 1;
}

function render(line: Line): string {
	// chalk does not look at NO_COLOR.
	const isPlain = typeof line === 'string' || process.env['NO_COLOR'];
	return isPlain ? textOf(line) : chalk[line.style](textOf(line));
}

function textOf(line: Line): string {
	const text = printable(typeof line === 'string' ? line : line.text);
	const {isTTY, columns: width} = process.stdout;
	return isTTY && width > 0 && text.length > width ? wrapAnsi(text, width, {hard: true}) : text;
}

/** Columns under their headers, or nothing for no rows. The last column holds a name. */
export function table(headers: string[], rows: string[][], alignment: string): Line[] {
	if (rows.length === 0) return [];
	const leading = [headers, ...rows].map(row => row.slice(0, -1));
	const used = largest(columns(leading, alignment), line => line.length + 2);
	const shortened = rows.map(row => [...row.slice(0, -1), fitted(row.at(-1) ?? '', used)]);
	const [top = '', ...lines] = columns([headers, ...shortened], alignment);
	return [subdued(top), ...lines];
}

/** A name, shortened to the rest of a terminal's line. A pipe gets all of it, for grep. */
export function fitted(name: string, columnsUsed: number): string {
	if (!process.stdout.isTTY) return name;
	return shortenMiddle(name, Math.max(20, outputWidth() - columnsUsed));
}
