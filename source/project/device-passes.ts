import {spawnSync} from 'node:child_process';
import {availableParallelism} from 'node:os';
import type {Flags, Language} from '../model/compile.ts';
import {unique} from '../support/collections.ts';
import type {Compiler} from './compilers.ts';
import {optionValues} from './options.ts';

type DevicePasses = Pick<Flags, 'architectures' | 'devicePasses' | 'threads'>;

/** These stand for architectures that only the compiler knows. */
const shorthands = new Set(['all', 'all-major', 'native']);

/** How often a command compiles its source for a GPU, and how many of those passes run at once. */
export function readDevicePasses(
	options: string[],
	compiler: Compiler,
	language: Language,
): DevicePasses {
	if (language === 'c++') return {architectures: [], devicePasses: 0, threads: 1};
	const isNvcc = compiler.kind === 'nvcc';
	const architectures = unique(isNvcc ? nvccArchitectures(options) : clangArchitectures(options));
	const expanded = architectures.flatMap(name =>
		shorthands.has(name) ? expandShorthand(name, compiler, language) : name,
	);
	return {
		architectures,
		devicePasses: Math.max(1, unique(expanded).length),
		threads: isNvcc ? nvccThreads(options) : clangThreads(options, compiler),
	};
}

function nvccArchitectures(options: string[]): string[] {
	return optionValues(options, '--generate-code', '-gencode', '-arch', '--gpu-architecture').map(
		value => /(?:compute|sm)_(\w+)/.exec(value)?.[1] ?? value,
	);
}

function clangArchitectures(options: string[]): string[] {
	const listed = (...names: string[]): string[] =>
		optionValues(options, ...names).flatMap(value => value.split(','));
	const removed = listed('--no-offload-arch', '--no-cuda-gpu-arch');
	return listed('--offload-arch', '--cuda-gpu-arch', '--amdgpu-target').filter(
		name => !removed.includes(name),
	);
}

/** Zero asks for every core. */
function threadCount(values: string[]): number {
	const stated = values.findLast(value => /^\d+$/.test(value));
	return stated === undefined ? 1 : Number(stated) || availableParallelism();
}

const nvccThreads = (options: string[]): number =>
	threadCount(optionValues(options, '--threads', '-t'));

/** Before this version, --offload-jobs reaches only the link of device code. */
const firstClangWithOffloadJobs = 23;

/** -parallel-jobs exists only in ROCm's clang, which honours it. */
function clangThreads(options: string[], {major = 0}: Compiler): number {
	const names = major >= firstClangWithOffloadJobs ? ['--offload-jobs'] : [];
	return threadCount(optionValues(options, '-parallel-jobs', ...names));
}

const expansions = new Map<string, string[]>();

/** Asks the compiler for a dry run. Without an answer, the shorthand counts as one pass. */
function expandShorthand(name: string, compiler: Compiler, language: Language): string[] {
	return expansions.getOrInsertComputed(`${compiler.path} ${language} ${name}`, () => {
		const isNvcc = compiler.kind === 'nvcc';
		const dryRun = isNvcc
			? ['--dryrun', '-x', 'cu', `-arch=${name}`]
			: ['-###', '-x', language, '-nogpuinc', '-nogpulib', `--offload-arch=${name}`];
		const {stderr} = spawnSync(compiler.path, [...dryRun, '-c', '/dev/null'], {encoding: 'utf8'});
		const pass = isNvcc
			? /cicc"? .* -arch compute_(\w+)/g
			: /"-fcuda-is-device".*"-target-cpu" "([^"]+)"/g;
		const found = Array.from((stderr ?? '').matchAll(pass), ([, processor = name]) => processor);
		return found.length > 0 ? found : [name];
	});
}
