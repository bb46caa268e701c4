import {printable, shortenMiddle} from '../support/text.ts';

/** Whether the last thing on the terminal is a status line, which the next output replaces. */
let showsStatus = false;
let lastStep = '';

const eraseLine = '\r\u001B[K';

export function print(...lines: string[]): void {
	if (lines.length > 0) writeResult(printable(lines.join('\n')));
}

export function writeResult(text: string): void {
	clearStatus();
	process.stdout.write(`${text}\n`);
}

/** Everything but the result goes to stderr. */
export function note(line: string): void {
	clearStatus();
	process.stderr.write(`${printable(line)}\n`);
}

/** JSON leaves some control characters unescaped that a terminal would obey. */
export function printJson(document: object): void {
	const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
	writeResult(JSON.stringify(document, undefined, 2).replaceAll(/[\x7F-\x9F]/g, escape));
}

const isCapable = (): boolean => process.env['TERM'] !== 'dumb';

export const canShowStatus = (): boolean => Boolean(process.stderr.isTTY) && isCapable();

/** What is being done now. A terminal shows it on one line, and a log gets each step once. */
export function showStep(step: string): void {
	if (canShowStatus()) {
		const width = (process.stderr.columns || 80) - 1;
		process.stderr.write(eraseLine + shortenMiddle(printable(step).replaceAll('\n', ' '), width));
		showsStatus = true;
		return;
	}
	const withoutCounts = step.replaceAll(/\b\d[\d,]*(?:\/| of )\d[\d,]*/g, '');
	if (withoutCounts !== lastStep) note(step);
	lastStep = withoutCounts;
}

export function clearStatus(): void {
	if (showsStatus) process.stderr.write(eraseLine);
	showsStatus = false;
}

export const outputWidth = (): number => Math.max(60, Math.min(process.stdout.columns || 100, 160));

export const hasTerminal = (): boolean =>
	Boolean(process.stdin.isTTY && process.stdout.isTTY) && isCapable();
