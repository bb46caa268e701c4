import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {parseFlags} from '../../source/project/flags.ts';
import {compilerInvocation} from '../../source/project/run-compiler.ts';
import {scratch} from './project.ts';

export const nvcc = 'nvcc -arch=sm_80 -x cu';
/** Without the HIP headers, which take most of a small compile's time. */
export const hip =
	'clang++-19 -x hip --offload-arch=gfx90a -nogpuinc -nogpulib -B/usr/lib/llvm-19/bin';

export const hipPrelude = `#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, struct ihipStream_t*);
`;

/** Compiles texts in a scratch directory, as a build would. */
export function makeCompiler(t) {
	const directory = scratch(t);
	const cacheDirectory = path.join(directory, 'cache');
	let count = 0;
	const write = (name, text) => fs.writeFileSync(path.join(directory, name), text);

	async function compile(line, text) {
		const name = `unit${count++}.cpp`;
		write(name, text);
		const file = path.join(directory, name);
		const object = `${file}.o`;
		const context = {directory, extension: '.cpp', compilers: new Map()};
		const flags = parseFlags(`${line} -std=c++17`, context);
		const {
			tool,
			arguments: words,
			...place
		} = compilerInvocation(flags, ['-c', file, '-o', object]);
		await execa(tool, words, place);
		return {object, command: {file, spelledFile: file, output: object, target: 'ops', flags}};
	}

	return {directory, cacheDirectory, write, compile};
}
