import path from 'node:path';
import {groupBy, uniqueBy} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {readTextIfPresent} from '../support/files.ts';

/** Times are in seconds since ninja started. */
export type LogEntry = {
	output: string;
	start: number;
	end: number;
	/** Zero for a step that left no file. */
	mtimeSeconds: number;
	hash: string;
};

export type NinjaLog = {version: number; entries: LogEntry[]};

export function readNinjaLog(buildPath: string): NinjaLog | undefined {
	const file = path.join(buildPath, '.ninja_log');
	const text = readTextIfPresent(file);
	return text ? parseNinjaLog(text, file) : undefined;
}

const entryLine = /^(\d{1,12})\t(\d{1,12})\t(\d{1,20})\t([^\t\n]+)\t([\da-f]+)\r?\n/gm;

/** Lines that a crash cut short are skipped. */
export function parseNinjaLog(text: string, file: string): NinjaLog {
	const version = Number(/^# ninja log v(\d+)/.exec(text)?.[1]);
	if (!(version >= 5 && version <= 7))
		throw new UserError(
			`${file}:1: this is not a ninja log of version 5, 6 or 7.`,
			'Build with ninja 1.10 to 1.13.',
		);
	const entries = Array.from(
		text.matchAll(entryLine),
		([, start, end, mtime, output = '', hash = '']) => ({
			output,
			start: Number(start) / 1000,
			end: Number(end) / 1000,
			mtimeSeconds: Number(mtime) / 1e9,
			hash,
		}),
	);
	return {version, entries: entries.filter(({start, end}) => end >= start)};
}

export const latestByOutput = (entries: LogEntry[]): Map<string, LogEntry> =>
	new Map(entries.map(entry => [entry.output, entry]));

const edgeKey = ({start, end, hash}: LogEntry): string => `${start} ${end} ${hash}`;

/** A command with several outputs is logged once for each. */
export const onePerCommand = (entries: LogEntry[]): LogEntry[] => uniqueBy(entries, edgeKey);

/** By record and not by position: a reconfigure reorders the log and rewrites its mtimes. */
export function entriesAdded(before: LogEntry[], after: LogEntry[]): LogEntry[] {
	const key = (entry: LogEntry): string => `${edgeKey(entry)} ${entry.output}`;
	const old = groupBy(before, key);
	return after.filter(entry => !old.get(key(entry))?.pop());
}
