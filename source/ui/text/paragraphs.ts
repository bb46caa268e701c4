import wrapAnsi from 'wrap-ansi';
import {printable} from '../../support/text.ts';
import type {Tone} from '../theme.ts';
import {truncate} from './cells.ts';
import widthOf from './width.ts';

/** Text to wrap. With a `term` it is an entry in a two-column list, where a path is cut instead. */
export type Paragraph = {text: string; tone?: Tone; term?: string; isPath?: boolean};

export const blank: Paragraph = {text: ''};

export const heading = (text: string): Paragraph => ({text, tone: 'strong'});

export const paragraphs = (lines: string[], tone?: Tone): Paragraph[] =>
	lines.map(text => ({text, tone}));

/** One paragraph for each line on the screen. A term stays on its entry's first line. */
export function wrapParagraphs(all: Paragraph[], width: number, termWidth: number): Paragraph[] {
	return all.flatMap(({text, tone, term, isPath}) => {
		if (term === undefined) return paragraphs(wrapText(text, width), tone);
		if (isPath) return [{text: truncate(text, width - termWidth, 'start'), tone, term}];
		const lines = wrapText(text, width - termWidth);
		return lines.map((line, index) => ({text: line, tone, term: index === 0 ? term : ''}));
	});
}

function wrapText(text: string, width: number): string[] {
	return printable(text)
		.split('\n')
		.flatMap(line => (widthOf(line) <= width ? line : wrapLine(line, width)));
}

/** The lines after the first keep its indentation. */
function wrapLine(line: string, width: number): string[] {
	const indentation = Math.min(line.length - line.trimStart().length, Math.floor(width / 2));
	return wrapAnsi(line.trimStart(), width - indentation, {hard: true})
		.split('\n')
		.map(part => ' '.repeat(indentation) + part);
}
