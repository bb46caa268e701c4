import path from 'node:path';
import type {Sampled} from '../model/measurement.ts';
import {largest, sum} from '../support/collections.ts';
import {passOf} from './passes.ts';
import {childrenOf, directoryOf, type Process, processTree, programOf} from './processes.ts';

const buildTools = new Set(['ninja', 'make', 'gmake']);

/** A driver that has used this much CPU time is compiling, and not only starting other tools. */
const driverSeconds = 0.2;

/** Watches the jobs of one ninja through /proc. */
export class ProcessSampler {
	readonly jobs = new Map<string, Sampled>();
	running: Sampled[] = [];
	/** The memory of all jobs together: now, and at its highest in each second. */
	bytes = 0;
	readonly memory: number[] = [];
	/** The names of all programs seen. */
	readonly tools = new Set<string>();
	/** The directories in which a job ran a build tool of its own. */
	readonly nestedBuilds = new Set<string>();
	readonly #parent: number;
	readonly #startedAt = performance.now();
	readonly #passSeconds = new Map<number, number>();

	constructor(parent: number) {
		this.#parent = parent;
	}

	get elapsed(): number {
		return (performance.now() - this.#startedAt) / 1000;
	}

	sample(): void {
		const trees = childrenOf(this.#parent).map(processTree);
		const processes = trees.flat();
		this.#recordMemory(sum(processes, process => process.bytes));
		for (const process of processes) this.tools.add(toolOf(process));
		this.running = trees.flatMap(tree => this.#recordTree(tree) ?? []);
		const alive = new Set(processes.map(({pid}) => pid));
		for (const pid of this.#passSeconds.keys()) if (!alive.has(pid)) this.#passSeconds.delete(pid);
	}

	#recordMemory(bytes: number): void {
		this.bytes = bytes;
		const second = Math.floor(this.elapsed);
		while (this.memory.length <= second) this.memory.push(0);
		this.memory[second] = Math.max(this.memory[second] ?? 0, bytes);
	}

	#recordTree(tree: Process[]): Sampled | undefined {
		const nested = buildToolIn(tree);
		if (nested) {
			this.#recordNested(nested);
			return undefined;
		}
		const output = outputOf(tree);
		if (output === undefined) return undefined;
		const job = this.jobs.getOrInsertComputed(output, () => newJob(output, this.elapsed));
		const cpuSeconds = sum(tree, process => process.ownSeconds + process.reapedSeconds);
		const together = sum(tree, process => process.bytes);
		const alone = largest(tree, process => process.peakBytes);
		job.cpuSeconds = Math.max(job.cpuSeconds, cpuSeconds);
		job.peakBytes = Math.max(job.peakBytes, together, alone);
		for (const process of tree) {
			const isLeaf = process === tree.at(-1);
			const name = passOf(process.words) ?? (isLeaf ? passOfDriver(process) : undefined);
			if (name !== undefined) this.#recordPass(job, name, process);
		}
		return job;
	}

	#recordNested({pid, words}: Process): void {
		const directory = directoryOf(pid);
		// A job that ninja has only just started still looks like ninja.
		const isParent = directory === directoryOf(this.#parent);
		const isQuery = words.includes('-t') || words.includes('--version');
		const isConfigureTest = directory.includes('/CMakeFiles/');
		if (directory !== '' && !isParent && !isQuery && !isConfigureTest)
			this.nestedBuilds.add(directory);
	}

	#recordPass(job: Sampled, name: string, {pid, ownSeconds, peakBytes}: Process): void {
		const pass = (job.passes[name] ??= {seconds: 0, peakBytes: 0});
		pass.seconds += ownSeconds - (this.#passSeconds.get(pid) ?? 0);
		pass.peakBytes = Math.max(pass.peakBytes, peakBytes);
		this.#passSeconds.set(pid, ownSeconds);
		job.didCompile = true;
	}
}

const toolOf = ({words}: Process): string => path.basename(words[0] ?? '');

function buildToolIn(tree: Process[]): Process | undefined {
	// A link-time optimiser runs make for itself.
	if (tree.some(process => toolOf(process) === 'lto-wrapper')) return undefined;
	return tree.find(process => buildTools.has(toolOf(process)));
}

const newJob = (output: string, firstSeen: number): Sampled => ({
	output,
	firstSeen,
	cpuSeconds: 0,
	peakBytes: 0,
	passes: {},
	didCompile: false,
});

/** The outermost process with its own `-o` names the object. A shell holds it all as one word. */
function outputOf(tree: Process[]): string | undefined {
	const words = tree.find(process => process.words.includes('-o'))?.words;
	return words?.[words.indexOf('-o') + 1]?.replaceAll('/./', '/');
}

/** Without a device pass, clang compiles inside its driver, under whatever name it was called. */
function passOfDriver({pid, words, ownSeconds}: Process): string | undefined {
	if (ownSeconds < driverSeconds || words.includes('-E')) return undefined;
	return /^(?:amd)?clang(?:\+\+)?(?:-\d+)?$/.test(path.basename(programOf(pid)))
		? 'host'
		: undefined;
}
