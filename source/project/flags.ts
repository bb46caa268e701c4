import {availableParallelism} from 'node:os';
import path from 'node:path';
import {split} from 'shlex';
import type {Flags} from '../model/compile.ts';
import {unique} from '../support/collections.ts';
import {realPath} from '../support/files.ts';

/** For running the compiler outside the build. Where nvcc is installed too, hipcc would hand the work to it. */
export const compilerEnvironment = ({architectures}: Flags): Record<string, string> =>
	architectures[0]?.startsWith('gfx') ? {HIP_PLATFORM: 'amd'} : {};

/** `compilers` tells the compiler from any launcher before it. */
export function parseFlags(
	text: string,
	directory: string,
	extension: string,
	compilers: ReadonlyMap<string, string>,
): Flags {
	const all = split(text);
	const words = all.slice(
		Math.max(
			0,
			all.findIndex(word => compilers.has(word)),
		),
	);
	const valuesOf = (...names: string[]): string[] =>
		words.flatMap((word, index) => {
			const name = names.find(candidate => word.startsWith(candidate));
			if (!name) return [];
			return word === name ? (words[index + 1] ?? []) : word.slice(name.length).replace(/^=/, '');
		});

	const compiler = path.basename(words[0] ?? '');
	const isNvcc = compiler.startsWith('nvcc');
	const spoken =
		valuesOf('-x').at(-1) ?? (compiler.startsWith('hipcc') ? 'hip' : extension.slice(1));
	const language = spoken === 'hip' ? 'hip' : /^cu(?:da)?$/.test(spoken) ? 'cuda' : 'c++';
	const architectures = isNvcc
		? valuesOf('--generate-code', '-gencode', '-arch', '--gpu-architecture').map(
				value => /(?:compute|sm)_(\w+)/.exec(value)?.[1] ?? value,
			)
		: valuesOf('--offload-arch', '--cuda-gpu-arch', '--amdgpu-target').flatMap(value =>
				value.split(','),
			);
	const threads = (
		isNvcc ? valuesOf('--threads', '-t') : valuesOf('--offload-jobs', '-parallel-jobs')
	).findLast(value => /^\d+$/.test(value));

	const definitions = new Map(
		valuesOf('-D').map(value => [
			value.split('=')[0]!,
			value.includes('=') ? value.slice(value.indexOf('=') + 1) : '1',
		]),
	);
	for (const name of valuesOf('-U')) definitions.delete(name);
	for (const name of {hip: ['__HIP__', '__HIPCC__'], cuda: ['__CUDACC__'], 'c++': []}[language])
		definitions.set(name, '1');
	definitions.set(
		'__cplusplus',
		`20${/\d\d/.exec(valuesOf('-std', '--std').at(-1) ?? '')?.[0] ?? '17'}03`,
	);

	return {
		text,
		directory,
		words,
		language,
		isNvcc,
		architectures: language === 'c++' ? [] : unique(architectures),
		threads: threads === undefined ? 1 : Number(threads) || availableParallelism(),
		optimization: words.findLast(word => /^-O\w*$/.test(word)) ?? '-O0',
		includeDirectories: valuesOf('-iquote', '-I').map(include =>
			realPath(path.resolve(directory, include)),
		),
		definitions,
	};
}
