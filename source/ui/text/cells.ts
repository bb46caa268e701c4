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
	if (!isNarrow(text) || width < 2) return truncateWide(text, Math.max(0, width), cut);
	const head = {start: 0, middle: Math.floor(width / 2), end: width - 1}[cut];
	const tail = width - 1 - head;
	return `${text.slice(0, head)}…${text.slice(text.length - tail)}`;
}

/** cli-truncate keeps a wide character of which only half fits. */
function truncateWide(text: string, width: number, position: Cut): string {
	let line = text;
	for (let asked = width; widthOf(line) > width; asked--)
		line = cliTruncate(text, asked, {position});
	return line;
}

export function pad(text: string, width: number, align: 'left' | 'right' = 'left'): string {
	const spaces = ' '.repeat(Math.max(0, width - widthOf(text)));
	return align === 'left' ? text + spaces : spaces + text;
}
