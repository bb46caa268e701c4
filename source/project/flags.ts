import path from 'node:path';
import {split} from 'shlex';
import {unique} from '../support/collections.ts';
import {realPath} from '../support/files.ts';

export type Language = 'hip' | 'cuda' | 'c++';

/** A compile command without its input and output. */
export type Flags = {
	text: string;
	directory: string;
	/** The compiler, then its arguments. */
	words: string[];
	language: Language;
	isNvcc: boolean;
	architectures: string[];
	/** How many device passes run at once. */
	threads: number;
	optimization: string;
	includeDirectories: string[];
	definitions: ReadonlyMap<string, string>;
};

const launchers = /^(?:s?ccache|distcc|icecc|env)$/;

export function parseFlags(text: string, directory: string, extension: string, cores: number): Flags {
	const all = split(text);
	const words = all.slice(
		Math.max(
			0,
			all.findIndex(word => !launchers.test(path.basename(word))),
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
	const spoken = valuesOf('-x').at(-1) ?? (compiler.startsWith('hipcc') ? 'hip' : extension.slice(1));
	const language = spoken === 'hip' ? 'hip' : /^cu(?:da)?$/.test(spoken) ? 'cuda' : 'c++';
	const architectures = isNvcc
		? valuesOf('--generate-code', '-gencode', '-arch', '--gpu-architecture').map(
				value => /(?:compute|sm)_(\w+)/.exec(value)?.[1] ?? value,
			)
		: valuesOf('--offload-arch', '--cuda-gpu-arch', '--amdgpu-target').flatMap(value => value.split(','));
	const threads = (isNvcc ? valuesOf('--threads', '-t') : valuesOf('--offload-jobs', '-parallel-jobs')).findLast(
		value => /^\d+$/.test(value),
	);

	const definitions = new Map(
		valuesOf('-D').map(value => [
			value.split('=')[0]!,
			value.includes('=') ? value.slice(value.indexOf('=') + 1) : '1',
		]),
	);
	for (const name of valuesOf('-U')) definitions.delete(name);
	for (const name of {hip: ['__HIP__', '__HIPCC__'], cuda: ['__CUDACC__'], 'c++': []}[language])
		definitions.set(name, '1');
	definitions.set('__cplusplus', `20${/\d\d/.exec(valuesOf('-std', '--std').at(-1) ?? '')?.[0] ?? '17'}03`);

	return {
		text,
		directory,
		words,
		language,
		isNvcc,
		architectures: language === 'c++' ? [] : unique(architectures),
		threads: threads === undefined ? 1 : Number(threads) || cores,
		optimization: words.findLast(word => /^-O\w*$/.test(word)) ?? '-O0',
		includeDirectories: valuesOf('-iquote', '-I').map(include => realPath(path.resolve(directory, include))),
		definitions,
	};
}
