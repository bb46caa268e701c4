import path from 'node:path';
import {cached} from '../support/collections.ts';
import {readTextIfPresent} from '../support/files.ts';
import type {BuildDirectory} from './locate.ts';

const byBuild = new WeakMap<BuildDirectory, Map<string, string>>();

/** The name and version of each compiler, by its path. CMake has recorded them, which saves running any. */
export function compilersOf(build: BuildDirectory): Map<string, string> {
	return cached(byBuild, build, () => {
		const version = ['MAJOR', 'MINOR', 'PATCH']
			.map(part => build.cache.get(`CMAKE_CACHE_${part}_VERSION`))
			.join('.');
		return new Map(
			['C', 'CXX', 'HIP', 'CUDA'].flatMap(language => {
				const text = readTextIfPresent(
					path.join(build.path, 'CMakeFiles', version, `CMake${language}Compiler.cmake`),
				);
				const field = (suffix: string): string =>
					new RegExp(String.raw`^set\(CMAKE_${language}_COMPILER${suffix} "(.*)"\)`, 'm').exec(
						text!,
					)?.[1] ?? '';
				return text === undefined
					? []
					: [[field(''), `${field('_ID')} ${field('_VERSION')}`] as const];
			}),
		);
	});
}
