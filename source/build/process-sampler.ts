import fs from 'node:fs';
import path from 'node:path';
import type {Sampled} from '../model/measurement.ts';
import {cached, largest, sum} from '../support/collections.ts';

type Process = {
	pid: number;
	words: string[];
	ownSeconds: number;
	reapedSeconds: number;
	bytes: number;
	peakBytes: number;
};

/** Linux reports times in /proc in these units on every architecture. */
const ticksPerSecond = 100;

function readProc(pid: number, name: string): string {
	try {
		return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
	} catch {
		// The process has just ended.
		return '';
	}
}

function childrenOf(pid: number, threads = [String(pid)]): number[] {
	return threads.flatMap(thread =>
		readProc(pid, `task/${thread}/children`).split(' ').filter(Boolean).map(Number),
	);
}

function processTree(pid: number): Process[] {
	const status = readProc(pid, 'status');
	const field = (name: string): number =>
		Number(new RegExp(String.raw`^${name}:\s*(\d+)`, 'm').exec(status)?.[1] ?? 0);
	const stat = readProc(pid, 'stat');
	if (stat === '') return [];
	const [user = 0, system = 0, reapedUser = 0, reapedSystem = 0] = stat
		.slice(stat.lastIndexOf(')') + 2)
		.split(' ')
		.slice(11, 15)
		.map(Number);
	const self: Process = {
		pid,
		words: readProc(pid, 'cmdline').split('\0'),
		ownSeconds: (user + system) / ticksPerSecond,
		reapedSeconds: (reapedUser + reapedSystem) / ticksPerSecond,
		bytes: field('VmRSS') * 1024,
		peakBytes: field('VmHWM') * 1024,
	};
	return [
		self,
		...childrenOf(pid, field('Threads') > 1 ? threadsOf(pid) : undefined).flatMap(processTree),
	];
}

function threadsOf(pid: number): string[] {
	try {
		return fs.readdirSync(`/proc/${pid}/task`);
	} catch {
		return [];
	}
}

export const descendantsOf = (pid: number): number[] =>
	processTree(pid)
		.slice(1)
		.map(process => process.pid);

/** The pass that a compiler process runs, or undefined for drivers, preprocessors and linkers. */
export function passOf(words: string[]): string | undefined {
	const tool = path.basename(words[0] ?? '');
	if (words.includes('-E')) return undefined;
	if (tool === 'cicc' || tool === 'ptxas')
		return `sm_${/\b(?:compute|sm)_(\w+)/.exec(words.join(' ').replace(/^.*?-arch/, ''))?.[1]}`;
	if (words[1] === '-cc1' && words.includes('-fcuda-is-device'))
		return words[words.indexOf('-target-cpu') + 1];
	return words[1] === '-cc1' || tool === 'cc1plus' || tool === 'cc1' || tool === 'cudafe++'
		? 'host'
		: undefined;
}

/** The outermost process that has its own `-o` names the object; the shell above it holds the whole command as one word. */
function outputOf(tree: Process[]): string | undefined {
	const words = tree.find(process => process.words.includes('-o'))?.words;
	return words?.[words.indexOf('-o') + 1];
}

export class ProcessSampler {
	readonly jobs = new Map<string, Sampled>();
	running: Sampled[] = [];
	/** The memory of all jobs together: now, and at its highest in each second. */
	bytes = 0;
	readonly memory: number[] = [];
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
		this.bytes = sum(trees.flat(), process => process.bytes);
		const second = Math.floor(this.elapsed);
		while (this.memory.length <= second) this.memory.push(0);
		this.memory[second] = Math.max(this.memory[second]!, this.bytes);
		this.running = trees.flatMap(tree => {
			const output = outputOf(tree);
			return output === undefined ? [] : this.#record(output.replaceAll('/./', '/'), tree);
		});
		const alive = new Set(trees.flat().map(({pid}) => pid));
		for (const pid of this.#passSeconds.keys()) if (!alive.has(pid)) this.#passSeconds.delete(pid);
	}

	#record(output: string, tree: Process[]): Sampled {
		const job = cached(this.jobs, output, () => ({
			output,
			firstSeen: this.elapsed,
			cpuSeconds: 0,
			peakBytes: 0,
			passes: {},
			didCompile: false,
		}));
		job.cpuSeconds = Math.max(
			job.cpuSeconds,
			sum(tree, process => process.ownSeconds + process.reapedSeconds),
		);
		job.peakBytes = Math.max(
			job.peakBytes,
			sum(tree, process => process.bytes),
			largest(tree, process => process.peakBytes),
		);
		for (const {pid, words, ownSeconds, peakBytes} of tree) {
			// Without a device pass, clang compiles inside its driver.
			const isDriverCompiling =
				path.basename(words[0] ?? '').startsWith('clang') &&
				tree.at(-1)?.pid === pid &&
				ownSeconds >= 0.2 &&
				!words.includes('-E');
			const name = passOf(words) ?? (isDriverCompiling ? 'host' : undefined);
			if (name === undefined) continue;
			const pass = (job.passes[name] ??= {seconds: 0, peakBytes: 0});
			pass.seconds += ownSeconds - (this.#passSeconds.get(pid) ?? 0);
			pass.peakBytes = Math.max(pass.peakBytes, peakBytes);
			this.#passSeconds.set(pid, ownSeconds);
			job.didCompile = true;
		}
		return job;
	}
}
