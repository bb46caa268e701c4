import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pMap from 'p-map';
import type {BuiltSource} from '../lists/sources.ts';
import type {Skipped} from '../lists/types.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Failure} from '../model/measurement.ts';
import type {Progress} from '../model/progress.ts';
import type {Written} from '../overlay/write.ts';
import {compilerInvocation} from '../project/run-compiler.ts';
import {byPath} from '../state/reconcile.ts';
import {run} from '../support/run.ts';

/* Tells a failure that shards caused from one that the project has without them. */

/** The sources in each generated file, by that file's name. */
type Contents = Map<string, BuiltSource[]>;

const linkError =
	/undefined (?:reference|symbol|hidden symbol)|multiple definition|duplicate symbol|isn't defined/;

/** The sources to build whole after these failures. Empty where the fault is the project's own. */
export async function blameShards(
	failures: Failure[],
	written: Written,
	progress: Progress,
): Promise<Skipped[]> {
	const contents = contentsOf(written);
	const namesByOutput = new Map(
		written.commands.map(({file, output}) => [output, path.basename(file)]),
	);
	const blamed: Skipped[] = [];
	for (const {output, message} of failures) {
		const compiled = contents.get(namesByOutput.get(output) ?? '');
		if (!compiled) {
			const linked = namesByOutput.has(output) ? [] : linkSuspects(message, contents);
			blamed.push(...asRefusals(linked, 'link', message));
			continue;
		}
		const cited = compiled.filter(source => message.includes(source.path));
		const suspects = cited.length > 0 ? cited : compiled;
		progress.onStep?.('A generated file failed; trying its original');
		if (!(await originalsCompile(suspects, written.planning.limits.jobs, progress.signal)))
			return [];
		blamed.push(...asRefusals(suspects, 'compile', message));
	}
	return blamed;
}

function contentsOf({planning: {project}, review}: Written): Contents {
	const known = byPath(project.sources);
	const contents: Contents = new Map();
	for (const {sources, shardFiles} of review.stored.swaps) {
		for (const swapped of sources) {
			const source = known.get(path.resolve(project.root, swapped.path));
			if (source) contents.set(swapped.standIn, [source]);
		}
		for (const {name, holds = []} of shardFiles) {
			contents.set(
				name,
				holds.flatMap(standIn => contents.get(standIn) ?? []),
			);
		}
	}
	return contents;
}

/** The sources whose objects the linker names, or else those whose templates it names. */
function linkSuspects(message: string, contents: Contents): BuiltSource[] {
	// The last line is the command, which names every object.
	const complaint = message.slice(0, message.lastIndexOf('\n'));
	if (!linkError.test(complaint)) return [];
	const named = [...contents].filter(([name]) => complaint.includes(name));
	if (named.length > 0) return [...new Set(named.flatMap(([, sources]) => sources))];
	const templates = new Set(complaint.match(/\w+(?=<)/g));
	const sources = new Set([...contents.values()].flat());
	return [...sources].filter(({instances}) => instances.some(({kernel}) => templates.has(kernel)));
}

function asRefusals(sources: BuiltSource[], verb: string, message: string): Skipped[] {
	const lines = message.split('\n');
	const cause =
		lines.find(line => linkError.test(line) || /\berror\b/.test(line)) ?? lines[0] ?? '';
	const reason = `its shards did not ${verb}: ${cause.replace(/^.*?\berror: /, '').slice(0, 200)}`;
	return sources.map(source => ({path: source.path, file: source.path, line: 1, reason}));
}

/** Tries as many as can run at once. The build that follows is the test of the others. */
async function originalsCompile(
	sources: BuiltSource[],
	jobs: number,
	signal?: AbortSignal,
): Promise<boolean> {
	const commands = sources.flatMap(source => source.commands).slice(0, jobs);
	using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'shard-tui-original-'));
	const compile = async (
		{flags, file, moduleMap}: CompileCommand,
		index: number,
	): Promise<boolean> => {
		const object = path.join(scratch.path, `${index}.o`);
		const modules = moduleMap ? [`@${moduleMap}`] : [];
		const {
			tool,
			arguments: words,
			...options
		} = compilerInvocation(flags, [...modules, '-c', file, '-o', object]);
		const {failed} = await run(tool, words, {...options, cancelSignal: signal});
		return !failed;
	};
	return (await pMap(commands, compile)).every(Boolean);
}
