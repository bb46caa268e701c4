import path from 'node:path';
import {describeInstance} from '../lists/describe.ts';
import {tagInName, tagOf} from '../lists/symbols.ts';
import type {Failure} from '../model/measurement.ts';
import type {Compile} from '../plan/types.ts';
import {statePaths} from '../state/paths.ts';
import {isInside, readTextIfPresent} from '../support/files.ts';

/** A failure, with the place in the user's own files to open. */
export type Diagnosis = Failure & {instance?: string; file?: string; line?: number};

export const ranOutOfMemory = ({message}: Failure): boolean =>
	/\bKilled\b|signal 9\b|out of memory|Cannot allocate memory|std::bad_alloc/i.test(
		message.slice(0, message.lastIndexOf('\n')),
	);

/** Shards hold no line numbers, so a message is traced back through the names and rows on the lines that it cites. */
export function diagnose(failure: Failure, compiles: Compile[], buildPath: string): Diagnosis {
	const compile = compiles.find(({command}) => command.output === failure.output);
	const cited = Array.from(
		failure.message.matchAll(/^(?:In file included from )?(\S[^\n:(]*)[:(](\d+)[:),]/gm),
		match => ({file: path.resolve(buildPath, match[1]!), line: Number(match[2])}),
	);
	const generated = compile ? (readTextIfPresent(compile.command.file) ?? '').split('\n') : [];
	const citedLines = cited
		.filter(({file}) => file === compile?.command.file)
		.map(({line}) => generated[line - 1] ?? '');
	const tags = new Set(
		Array.from(failure.message.matchAll(/shard_tui_\w{6}::.{20}/g), ([name]) => tagInName(name)),
	);
	const instances = compile?.job.items.map(item => item.instance) ?? [];
	const instance =
		citedLines.flatMap(
			text =>
				instances.find(candidate => text.includes(candidate.id) || text.includes(candidate.text)) ??
				[],
		)[0] ?? instances.find(({id}) => tags.has(tagOf(id)));
	if (instance)
		return {
			...failure,
			instance: describeInstance(instance),
			file: instance.file,
			line: instance.line,
		};
	return {...failure, ...cited.find(({file}) => !isInside(statePaths(buildPath).directory, file))};
}
