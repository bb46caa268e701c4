import path from 'node:path';
import {groupBy} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {readTextIfPresent} from '../support/files.ts';

/** Times are in seconds since ninja started. */
export type LogEntry = {
	output: string;
	start: number;
	end: number;
	mtimeSeconds: number;
	hash: string;
};

export type NinjaLog = {version: number; entries: LogEntry[]};

export function readNinjaLog(buildPath: string): NinjaLog | undefined {
	const file = path.join(buildPath, '.ninja_log');
	const text = readTextIfPresent(file);
	return text ? parseNinjaLog(text, file) : undefined;
}

/** Lines that a crash cut short are skipped. */
export function parseNinjaLog(text: string, file: string): NinjaLog {
	const version = Number(/^# ninja log v(\d+)/.exec(text)?.[1]);
	if (!(version >= 5 && version <= 7))
		throw new UserError(
			`${file}:1: this is not a ninja log of version 5, 6 or 7.`,
			'Build with ninja 1.10 to 1.13.',
		);
	const lines = text.matchAll(/^(\d{1,12})\t(\d{1,12})\t(\d{1,20})\t([^\t\n]+)\t([\da-f]+)\r?\n/gm);
	const entries = Array.from(lines, ([, start, end, mtime, output, hash]) => ({
		output: output!,
		start: Number(start) / 1000,
		end: Number(end) / 1000,
		mtimeSeconds: Number(mtime) / 1e9,
		hash: hash!,
	}));
	return {version, entries: entries.filter(({start, end}) => end >= start)};
}

export const latestByOutput = (entries: LogEntry[]): Map<string, LogEntry> =>
	new Map(entries.map(entry => [entry.output, entry]));

const edgeKey = ({start, end, hash}: LogEntry): string => `${start} ${end} ${hash}`;

/** A command with several outputs is logged once for each. */
export const onePerCommand = (entries: LogEntry[]): LogEntry[] =>
	Array.from(groupBy(entries, edgeKey).values(), ([first]) => first!);

/** By record and not by position: a reconfigure reorders the log and rewrites its mtimes. */
export function entriesAdded(before: LogEntry[], after: LogEntry[]): LogEntry[] {
	const key = (entry: LogEntry): string => `${edgeKey(entry)} ${entry.output}`;
	const old = groupBy(before, key);
	return after.filter(entry => !old.get(key(entry))?.pop());
}

/** Entries whose clocks put ninja's start further apart than this are from different builds. */
const sameBuildSeconds = 2;

/**
 * The last build in a log that holds several. The log has no marker and may be reordered, but an entry's mtime less its
 * offset is when its ninja started. That mtime is the command's end in version 5 or after a restat, and else its start.
 */
export function lastBuild({version, entries}: NinjaLog): LogEntry[] {
	const commands = onePerCommand([...latestByOutput(entries).values()]).filter(
		({output, mtimeSeconds}) => mtimeSeconds > 0 && output !== 'build.ninja',
	);
	const windows = commands.map(entry => ({
		entry,
		from: entry.mtimeSeconds - entry.end,
		to: entry.mtimeSeconds - (version === 5 ? entry.end : entry.start),
	}));
	windows.sort((a, b) => b.entry.mtimeSeconds - a.entry.mtimeSeconds);
	const newest = windows[0];
	if (!newest) return [];
	let {from, to} = newest;
	return windows
		.filter(window => {
			if (window.to < from - sameBuildSeconds || window.from > to + sameBuildSeconds) return false;
			[from, to] = [
				Math.min(Math.max(from, window.from), to),
				Math.max(Math.min(to, window.to), from),
			];
			return true;
		})
		.map(({entry}) => entry)
		.sort((a, b) => a.start - b.start);
}
