import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {tagOf} from '../lists/symbols.ts';
import type {Trace, TraceTotals} from '../model/measurement.ts';
import type {Compile} from '../plan/types.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {compilerIdentity} from '../project/toolchain.ts';
import {statOf} from '../support/files.ts';
import {readTrace, totalTraces} from './trace.ts';

export type Traces = {byOutput: Map<string, Trace[]>; totals: TraceTotals};

export type Tracing = {env: Record<string, string>; collect(finished: Compile[]): Promise<Traces>};

/** Asks compilers for time traces through their environment, so that no command line changes and nothing recompiles. */
export function startTracing(build: BuildDirectory, compiles: Compile[]): Tracing {
	const startedAt = Date.now();
	// Clang 15 leaves its device traces in the temporary directory.
	const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-traces-'));
	const nvcc = compiles.find(({command}) => command.flags.isNvcc)?.command.flags;
	const [major = 0, minor = 0] =
		(nvcc ? compilerIdentity(build, nvcc) : '').match(/\d+/g)?.map(Number) ?? [];
	const append = (name: string, value: string): Record<string, string> => ({
		[name]: `${process.env[name] ?? ''} ${value}`.trim(),
	});
	const env = {
		TMPDIR: scratch,
		CCC_OVERRIDE_OPTIONS: `#${process.env['CCC_OVERRIDE_OPTIONS']?.replace(/^#/, '') ?? ''} +-ftime-trace +-Qunused-arguments`,
		...(major * 100 + minor >= 1208 ? append('NVCC_APPEND_FLAGS', '--fdevice-time-trace=-') : {}),
	};

	async function collect(finished: Compile[]): Promise<Traces> {
		const temporary = fs
			.readdirSync(scratch, {recursive: true, encoding: 'utf8'})
			.map(name => path.join(scratch, name));
		let unreadable = 0;
		const readFresh = async (files: string[]): Promise<Trace[]> => {
			const traces: Trace[] = [];
			for (const file of files.filter(
				name => name.endsWith('.json') && statOf(name)!.mtimeMs >= startedAt,
			)) {
				await readTrace(file).then(
					trace => traces.push(trace),
					() => unreadable++,
				);
			}
			return traces;
		};
		const byOutput = new Map<string, Trace[]>();
		for (const {command} of finished) {
			const object = path.join(build.path, command.output);
			const neighbours = statOf(path.dirname(object))
				? fs.readdirSync(path.dirname(object)).map(name => path.join(path.dirname(object), name))
				: [];
			const own = await readFresh(
				neighbours.filter(file => file.startsWith(object.replace(/\.o$/, ''))),
			);
			byOutput.set(command.output, own);
		}
		// Clang cuts a temporary file's name at its first dot, so only the instances in a trace tell shards apart.
		const owners = new Map(
			finished.flatMap(({job, command}) =>
				job.items.map(({instance}) => [tagOf(instance.id), command.output] as const),
			),
		);
		const all = [...byOutput.values()].flat();
		for (const trace of await readFresh(temporary)) {
			all.push(trace);
			const tag = [...trace.tagged.keys()].find(candidate => owners.has(candidate));
			if (tag !== undefined) byOutput.get(owners.get(tag)!)!.push(trace);
		}
		fs.rmSync(scratch, {recursive: true, force: true});
		return {byOutput, totals: totalTraces(all, unreadable)};
	}
	return {env, collect};
}
