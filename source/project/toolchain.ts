import path from 'node:path';
import type {Flags, Toolchain} from '../model/compile.ts';
import type {BuildDirectory} from './locate.ts';

export function toolchainReader(
	build: BuildDirectory | undefined,
): (flags: Flags | undefined, file: string) => Toolchain {
	const toolchains = new Map<Flags | string, Toolchain>();
	return (flags, file) =>
		toolchains.getOrInsertComputed(flags ?? path.extname(file), () =>
			flags && build ? toolchainOf(build, flags) : unconfiguredToolchain(file),
		);
}

function toolchainOf(build: BuildDirectory, flags: Flags): Toolchain {
	const {language, optimization, devicePasses, threads} = flags;
	const key = `${compilerIdentity(build, flags)} ${language} ${optimization}`;
	return {key, language, devicePasses, threads};
}

function unconfiguredToolchain(file: string): Toolchain {
	const language = file.endsWith('.cu') ? 'cuda' : 'hip';
	return {key: 'unconfigured', language, devicePasses: 1, threads: 1};
}

export function compilerIdentity({compilers}: BuildDirectory, {words}: Flags): string {
	const [compiler = ''] = words;
	return compilers.get(compiler) ?? path.basename(compiler);
}
