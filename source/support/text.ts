import {stripVTControlCharacters} from 'node:util';

export function formatSeconds(seconds: number): string {
	if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
	const whole = Math.round(seconds);
	if (whole < 60) return `${whole}s`;
	if (whole < 3600) return inTwoUnits(whole, 'm', 's');
	return inTwoUnits(Math.round(whole / 60), 'h', 'm');
}

function inTwoUnits(count: number, unit: string, smallUnit: string): string {
	const remainder = String(count % 60).padStart(2, '0');
	return `${Math.floor(count / 60)}${unit}${remainder}${smallUnit}`;
}

export function formatBytes(bytes: number): string {
	if (bytes < 2 ** 20) return `${Math.ceil(bytes / 2 ** 10)} KB`;
	return bytes < 1000 * 2 ** 20
		? `${Math.round(bytes / 2 ** 20)} MB`
		: `${(bytes / 2 ** 30).toFixed(1)} GB`;
}

export const formatPercent = (share: number): string => `${Math.round(share * 100)}%`;

// toLocaleString would load locale data, which takes longer than most commands' own work.
export const formatCount = (count: number): string =>
	String(count).replaceAll(/\B(?=(?:\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string =>
	`${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The first lines, and then how many `noun`s are left out. */
export const firstFew = (lines: string[], count: number, noun: string): string[] =>
	lines.length > count
		? [...lines.slice(0, count), `…and ${plural(lines.length - count, noun)}`]
		: lines;

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** Text from files and compilers must never drive the terminal. */
export const printable = (text: string): string =>
	stripVTControlCharacters(text)
		.replaceAll(/\r(?=\n)/g, '')
		.replaceAll('\t', '  ')
		.replaceAll(/[\0-\t\v-\x1F\x7F-\x9F\u202A-\u202E\u2066-\u2069]/g, '?');

export function shortenMiddle(text: string, width: number): string {
	if (text.length <= width) return text;
	const head = Math.floor((width - 1) / 3);
	return `${text.slice(0, head)}…${text.slice(text.length - (width - 1 - head))}`;
}

/** Aligns rows in columns. `alignment` has an `l` or `r` for each. */
export function columns(rows: string[][], alignment: string): string[] {
	const widths: number[] = [];
	for (const row of rows) {
		for (const [index, cell] of row.entries())
			widths[index] = Math.max(widths[index] ?? 0, cell.length);
	}
	const pad = (row: string[]): string[] =>
		widths.map((width, index) => {
			const cell = row[index] ?? '';
			return alignment[index] === 'r' ? cell.padStart(width) : cell.padEnd(width);
		});
	return rows.map(row => pad(row).join('  ').trimEnd());
}

export function sparkline(values: number[], floor = 0): string {
	const top = Math.max(...values);
	const level = (value: number): number =>
		top > floor ? Math.round(((value - floor) / (top - floor)) * 7) : 0;
	return values.map(value => '▁▂▃▄▅▆▇█'[Math.max(0, level(value))]).join('');
}
