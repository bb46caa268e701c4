import path from 'node:path';
import type {Flags, Toolchain} from '../model/compile.ts';
import {cached} from '../support/collections.ts';
import {compilersOf} from './compilers.ts';
import type {BuildDirectory} from './locate.ts';

export function toolchainReader(
	build: BuildDirectory | undefined,
): (flags: Flags | undefined, file: string) => Toolchain {
	const toolchains = new Map<Flags | string, Toolchain>();
	return (flags, file) =>
		cached(toolchains, flags ?? path.extname(file), () => {
			if (!flags || !build)
				return {
					key: 'unconfigured',
					language: file.endsWith('.cu') ? 'cuda' : 'hip',
					devicePasses: 1,
					threads: 1,
				};
			const {language, optimization, architectures, threads} = flags;
			const devicePasses = language === 'c++' ? 0 : Math.max(1, architectures.length);
			return {
				key: `${compilerIdentity(build, flags)} ${language} ${optimization}`,
				language,
				devicePasses,
				threads,
			};
		});
}

export const compilerIdentity = (build: BuildDirectory, {words: [compiler = '']}: Flags): string =>
	compilersOf(build).get(compiler) ?? path.basename(compiler);
