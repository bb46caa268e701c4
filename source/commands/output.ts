import {printable} from '../support/text.ts';

export function print(...lines: string[]): void {
	if (lines.length > 0) process.stdout.write(`${printable(lines.join('\n'))}\n`);
}

/** Progress goes to stderr, which keeps stdout for the result. */
export function note(line: string): void {
	process.stderr.write(`${printable(line)}\n`);
}

/** JSON leaves some control characters unescaped that a terminal would obey. */
export function printJson(document: object): void {
	const text = JSON.stringify(document, undefined, 2);
	process.stdout.write(
		`${text.replaceAll(/[\x7F-\x9F]/g, character => `\\u00${character.codePointAt(0)!.toString(16)}`)}\n`,
	);
}

export const outputWidth = (): number => Math.max(60, Math.min(process.stdout.columns || 100, 160));

export const hasTerminal = (): boolean =>
	Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env['TERM'] !== 'dumb';
