import {stripVTControlCharacters} from 'node:util';
import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import {clamp} from '../support/collections.ts';
import {printable} from '../support/text.ts';

// Ink does not honour NO_COLOR. Weight is not colour, so it stays.
const hasColor = !process.env['NO_COLOR'];

const style =
	(open: number, close: number) =>
	(text: string): string =>
		text === '' ? '' : `\x1B[${open}m${text}\x1B[${close}m`;
const color = (code: number) => (hasColor ? style(code, 39) : (text: string): string => text);

export const strong = style(1, 22);
export const subdued = style(2, 22);
export const selected = style(7, 27);
export const accent = color(36);
export const good = color(32);
export const warning = color(33);
export const bad = color(31);

const isNarrow = (text: string): boolean => !/[^ -~·×…‹›←-↓─-▟]/.test(text);

export function widthOf(styled: string): number {
	const text = stripVTControlCharacters(styled);
	return isNarrow(text) ? text.length : stringWidth(text);
}

/** Any text, made safe and exactly `width` cells wide. Names in these projects differ most at their end. */
export function fit(raw: string, width: number, cut: 'start' | 'middle' | 'end' = 'end'): string {
	const text = printable(raw).replaceAll('\n', ' ');
	if (widthOf(text) <= width) return pad(text, width);
	if (!isNarrow(text) || width < 2)
		return pad(cliTruncate(text, Math.max(0, width), {position: cut}), width);
	// Measuring by grapheme is most of the cost of a frame, and plain text does not need it.
	const head = {start: 0, middle: width >> 1, end: width - 1}[cut];
	return `${text.slice(0, head)}…${text.slice(text.length - (width - 1 - head))}`;
}

export const pad = (styled: string, width: number): string =>
	styled + ' '.repeat(Math.max(0, width - widthOf(styled)));

/** A bar of `share` of the width, whose first `lightShare` is drawn lighter. */
export function bar(share: number, width: number, lightShare = 0): string {
	const eighths = Math.round(clamp(share || 0, 0, 1) * width * 8);
	const light = Math.min(Math.round((lightShare || 0) * width), eighths >> 3);
	const tip = ' ▏▎▍▌▋▊▉'[eighths % 8]!.trim();
	return pad(subdued('░'.repeat(light)) + accent('█'.repeat((eighths >> 3) - light) + tip), width);
}

/** The rows to show so that the cursor is among them, each with its index. */
export function windowAround<Row>(
	rows: Row[],
	cursor: number,
	height: number,
): Array<[Row, number]> {
	const start = clamp(cursor - (height >> 1), 0, Math.max(0, rows.length - height));
	return rows.slice(start, start + height).map((row, index) => [row, start + index]);
}
