import {clamp, descending, largest} from '../support/collections.ts';
import {type LogEntry, type NinjaLog, onePerCommand} from './ninja-log.ts';

/** Entries whose clocks put ninja's start further apart than this are from different builds. */
const sameBuildSeconds = 2;

/**
 * The last build in a log that holds several, in starting order. The log has no marker, and a
 * reconfigure reorders it, so entries are grouped by their mtimes. Steps that left no file have no
 * mtime, and go by their place in the log.
 */
export function lastBuild({version, entries}: NinjaLog): LogEntry[] {
	const commands = onePerCommand(entries).filter(({output}) => output !== 'build.ninja');
	const latest = [...new Map(commands.map(entry => [entry.output, entry])).values()];
	const dated = newestByClock(latest.filter(isDated), version);
	const inLogOrder = commands.filter(entry => dated.has(entry));
	const found = isInEndingOrder(inLogOrder)
		? withUndatedTail(commands, inLogOrder)
		: withUndatedThatFit(latest, inLogOrder);
	return found.sort((a, b) => a.start - b.start);
}

const isDated = ({mtimeSeconds}: LogEntry): boolean => mtimeSeconds > 0;

/** An mtime is its command's end in version 5 or after a restat, and else its start. */
function newestByClock(entries: LogEntry[], version: number): Set<LogEntry> {
	const found = new Set<LogEntry>();
	// When the newest ninja may have started.
	let from = -Infinity;
	let to = Infinity;
	for (const entry of descending(entries, ({mtimeSeconds}) => mtimeSeconds)) {
		const earliest = entry.mtimeSeconds - entry.end;
		const latest = entry.mtimeSeconds - (version === 5 ? entry.end : entry.start);
		if (latest < from - sameBuildSeconds || earliest > to + sameBuildSeconds) continue;
		[from, to] = [clamp(earliest, from, to), clamp(latest, from, to)];
		found.add(entry);
	}
	return found;
}

const isInEndingOrder = (entries: LogEntry[]): boolean =>
	entries.every(({end}, index) => end >= (entries[index - 1]?.end ?? 0));

/** One ninja logs each output once, as its commands end. */
function withUndatedTail(commands: LogEntry[], dated: LogEntry[]): LogEntry[] {
	const isInBuild = new Set(dated);
	const tail = new Map<string, LogEntry>();
	let end = Infinity;
	for (const entry of commands.toReversed()) {
		const isOlder = isDated(entry) && !isInBuild.has(entry);
		if (isOlder || entry.end > end || tail.has(entry.output)) break;
		tail.set(entry.output, entry);
		end = entry.end;
	}
	const undated = [...tail.values()].filter(entry => !isDated(entry));
	const isBuildOfItsOwn = undated.length > 0 && undated.length === tail.size;
	return isBuildOfItsOwn ? undated : [...dated, ...undated];
}

/** In a reordered log, a step that may be from this build is better shown than hidden. */
function withUndatedThatFit(latest: LogEntry[], dated: LogEntry[]): LogEntry[] {
	const lastEnd = largest(dated, ({end}) => end) + sameBuildSeconds;
	return [...dated, ...latest.filter(entry => !isDated(entry) && entry.start <= lastEnd)];
}
