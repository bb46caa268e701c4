import path from 'node:path';
import {cached} from '../support/collections.ts';
import {readTextIfPresent} from '../support/files.ts';
import type {Flags, Language} from './flags.ts';
import type {BuildDirectory} from './locate.ts';

/** What a compile's cost depends on, besides its content. */
export type Toolchain = {
	/** Equal on every machine with this compiler and optimisation level. */
	key: string;
	language: Language;
	devicePasses: number;
	threads: number;
};

export function toolchainReader(
	build: BuildDirectory | undefined,
): (flags: Flags | undefined, file: string) => Toolchain {
	const toolchains = new Map<Flags | string, Toolchain>();
	return (flags, file) =>
		cached(toolchains, flags ?? path.extname(file), () => {
			if (!flags || !build)
				return {key: 'unconfigured', language: file.endsWith('.cu') ? 'cuda' : 'hip', devicePasses: 1, threads: 1};
			const {language, optimization, architectures, threads} = flags;
			const devicePasses = language === 'c++' ? 0 : Math.max(1, architectures.length);
			return {key: `${compilerIdentity(build, flags)} ${language} ${optimization}`, language, devicePasses, threads};
		});
}

/** As CMake recorded it, which saves running the compiler. */
export function compilerIdentity({path: buildPath, cache}: BuildDirectory, {words}: Flags): string {
	const version = ['MAJOR', 'MINOR', 'PATCH'].map(part => cache.get(`CMAKE_CACHE_${part}_VERSION`)).join('.');
	for (const language of ['CUDA', 'HIP', 'CXX']) {
		const text = readTextIfPresent(path.join(buildPath, 'CMakeFiles', version, `CMake${language}Compiler.cmake`)) ?? '';
		const field = (suffix: string): string | undefined =>
			new RegExp(String.raw`^set\(CMAKE_${language}_COMPILER${suffix} "(.*)"\)`, 'm').exec(text)?.[1];
		if (field('') === words[0]) return `${field('_ID')} ${field('_VERSION')}`;
	}
	return path.basename(words[0] ?? '');
}
