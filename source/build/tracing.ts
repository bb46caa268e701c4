import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {tagOf} from '../lists/symbols.ts';
import type {CompileCommand, Flags} from '../model/compile.ts';
import type {Trace, TraceTotals} from '../model/measurement.ts';
import type {Compile} from '../plan/types.ts';
import {identifyCompiler} from '../project/compilers.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {unique} from '../support/collections.ts';
import {namesIn, statOf} from '../support/files.ts';
import {readTrace, totalTraces} from './trace.ts';

export type Traces = {byOutput: Map<string, Trace[]>; totals: TraceTotals};

type Build = Pick<BuildDirectory, 'path' | 'compilers'>;

/** Earlier ones leave a device pass's trace in the temporary directory. */
const firstTidyClang = 17;
const firstTracingNvcc = {major: 12, minor: 8};

/** Asks compilers for time traces through their environment, so that nothing recompiles. */
export class Tracing {
	readonly clangOptions = ['-ftime-trace', '-Qunused-arguments'];
	readonly env: Record<string, string>;
	readonly #buildPath: string;
	readonly #startedAt = Date.now();
	readonly #scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-traces-'));
	readonly #cacheScratch = path.join(this.#scratch, 'ccache');
	#unreadable = 0;

	constructor(build: Build, commands: CompileCommand[]) {
		const allFlags = unique(commands.map(({flags}) => flags));
		const needsTemporaries = allFlags.some(flags => tracesIntoTemporaries(flags, build));
		this.#buildPath = build.path;
		this.env = {
			// Clang traces ccache's preprocessing too, into a file that ccache would never remove.
			CCACHE_TEMPDIR: this.#cacheScratch,
			...(needsTemporaries ? {TMPDIR: this.#scratch} : {}),
			...nvccEnvironment(allFlags, build),
		};
	}

	async collect(finished: Compile[]): Promise<Traces> {
		const byOutput = new Map<string, Trace[]>();
		const listings = new Map<string, string[]>();
		for (const {command} of finished) {
			const {dir, base} = path.parse(path.join(this.#buildPath, command.output));
			const neighbours = listings.getOrInsertComputed(dir, () => namesIn(dir).filter(isJson));
			const own = neighbours.filter(name => isTraceOf(base, name));
			byOutput.set(command.output, await this.#readFresh(own.map(name => path.join(dir, name))));
		}
		const beside = [...byOutput.values()].flat();
		const temporary = await this.#readFresh(this.#temporaryTraces());
		attributeByInstances(temporary, finished, byOutput);
		return {byOutput, totals: totalTraces([...beside, ...temporary], this.#unreadable)};
	}

	/** A server that the build started, as sccache does, goes on using the temporary directory. */
	close({hasServer}: {hasServer: boolean}): void {
		const isInUse = hasServer && this.env['TMPDIR'] !== undefined;
		const unneeded = isInUse ? [this.#cacheScratch, ...this.#temporaryTraces()] : [this.#scratch];
		for (const file of unneeded) fs.rmSync(file, {recursive: true, force: true});
	}

	#temporaryTraces(): string[] {
		const names = fs.readdirSync(this.#scratch, {recursive: true, encoding: 'utf8'});
		const files = names.filter(isJson).map(name => path.join(this.#scratch, name));
		return files.filter(file => !file.startsWith(this.#cacheScratch + path.sep));
	}

	/** A cache hit leaves the trace of an earlier build. */
	async #readFresh(files: string[]): Promise<Trace[]> {
		const traces: Trace[] = [];
		for (const file of files) {
			if ((statOf(file)?.mtimeMs ?? 0) < this.#startedAt) continue;
			try {
				traces.push(await readTrace(file));
			} catch {
				this.#unreadable++;
			}
		}
		return traces;
	}
}

const isJson = (name: string): boolean => name.endsWith('.json');

/** For `a.cpp.o`: clang's `a.cpp.json` and `a-hip-<triple>-<arch>.json`; nvcc's `a.cpp.o.json`. */
export function isTraceOf(object: string, name: string): boolean {
	const source = path.parse(object).name;
	const traced = name.replace(
		/(?:-(?:hip|cuda)-(?:amdgcn|nvptx|spirv).*|-host-\w+-.*)?\.json$/,
		'',
	);
	const isForDevice = `${traced}.json` !== name;
	return (
		traced === object || traced === source || (isForDevice && traced === path.parse(source).name)
	);
}

function tracesIntoTemporaries({isClang, language, words}: Flags, {compilers}: Build): boolean {
	if (!isClang || language === 'c++') return false;
	return (identifyCompiler(words[0] ?? '', compilers).major ?? 0) < firstTidyClang;
}

function nvccEnvironment(allFlags: Flags[], {compilers}: Build): Record<string, string> {
	const nvccFlags = allFlags.filter(({isNvcc}) => isNvcc);
	const {major = 0, minor = 0} = identifyCompiler(nvccFlags[0]?.words[0] ?? '', compilers);
	const isTooOld = (major - firstTracingNvcc.major || minor - firstTracingNvcc.minor) < 0;
	if (nvccFlags.length === 0 || isTooOld) return {};
	// Passes that run at once delete each other's part of the trace, and the compile fails.
	const serial = nvccFlags.some(({threads}) => threads > 1) ? ['--threads=1'] : [];
	const own = process.env['NVCC_APPEND_FLAGS'] ?? '';
	return {NVCC_APPEND_FLAGS: [own, ...serial, '--fdevice-time-trace=-'].join(' ').trim()};
}

/** Clang cuts a temporary file's name at its first dot, so only instances tell shards apart. */
function attributeByInstances(
	traces: Trace[],
	finished: Compile[],
	byOutput: Map<string, Trace[]>,
): void {
	const owners = new Map<number, Trace[] | undefined>();
	for (const {job, command} of finished) {
		for (const {instance} of job.items)
			owners.set(tagOf(instance.id), byOutput.get(command.output));
	}
	for (const trace of traces) {
		const candidates = Array.from(trace.tagged.keys(), tag => owners.get(tag));
		candidates.find(Boolean)?.push(trace);
	}
}
