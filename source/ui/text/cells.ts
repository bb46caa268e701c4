import cliTruncate from 'cli-truncate';
import {printable} from '../../support/text.ts';
import widthOf, {isNarrow} from './width.ts';

export type Cut = 'start' | 'middle' | 'end';

/** Any text as one line that cannot drive the terminal. */
export const oneLine = (text: string): string => printable(text).replaceAll('\n', ' ');

/** Any text as one line of at most `width` cells. */
export function truncate(raw: string, width: number, cut: Cut = 'end'): string {
	const text = oneLine(raw);
	if (widthOf(text) <= width) return text;
	// In the middle, cli-truncate may keep a wide character that does not fit.
	const position = cut === 'middle' ? 'end' : cut;
	if (!isNarrow(text) || width < 2) return cliTruncate(text, Math.max(0, width), {position});
	const head = {start: 0, middle: Math.floor(width / 2), end: width - 1}[cut];
	const tail = width - 1 - head;
	return `${text.slice(0, head)}…${text.slice(text.length - tail)}`;
}

export function pad(text: string, width: number, align: 'left' | 'right' = 'left'): string {
	const spaces = ' '.repeat(Math.max(0, width - widthOf(text)));
	return align === 'left' ? text + spaces : spaces + text;
}
