import path from 'node:path';
import {readTextIfPresent} from '../support/files.ts';
import type {CMakeCache} from './cmake-cache.ts';

/** CMake's name and version for each compiler, such as `Clang 19.1.7`, by the compiler's path. */
export type Compilers = ReadonlyMap<string, string>;

export type Compiler = {
	path: string;
	name: string;
	kind: 'clang' | 'nvcc' | 'other';
	major: number | undefined;
	minor: number | undefined;
};

const languages = ['C', 'CXX', 'HIP', 'CUDA'];

/** CMake has recorded the compilers, which saves running any. */
export function readCompilers(buildPath: string, cache: CMakeCache): Compilers {
	const version = ['MAJOR', 'MINOR', 'PATCH']
		.map(part => cache.get(`CMAKE_CACHE_${part}_VERSION`))
		.join('.');
	const compilers = new Map<string, string>();
	for (const language of languages) {
		const file = path.join(buildPath, 'CMakeFiles', version, `CMake${language}Compiler.cmake`);
		const text = readTextIfPresent(file);
		if (text === undefined) continue;
		const field = (suffix: string): string => {
			const setting = String.raw`^set\(CMAKE_${language}_COMPILER${suffix} "(.*)"\)`;
			return new RegExp(setting, 'm').exec(text)?.[1] ?? '';
		};
		compilers.set(field(''), `${field('_ID')} ${field('_VERSION')}`);
	}
	return compilers;
}

/** By what CMake found, since `c++` or a wrapper's name does not say which compiler it is. */
export function identifyCompiler(compilerPath: string, compilers: Compilers): Compiler {
	const name = path.basename(compilerPath);
	const identity = compilers.get(compilerPath);
	const [major, minor] = identity?.match(/\d+/g)?.map(Number) ?? [];
	return {path: compilerPath, name, kind: kindOf(identity ?? name), major, minor};
}

function kindOf(identity: string): Compiler['kind'] {
	if (/^(?:NVIDIA |nvcc)/.test(identity)) return 'nvcc';
	return /clang|^hipcc/i.test(identity) ? 'clang' : 'other';
}
