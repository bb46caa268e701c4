import path from 'node:path';
import {split} from 'shlex';
import type {Flags, Language} from '../model/compile.ts';
import {unique} from '../support/collections.ts';
import {isFile, realPath} from '../support/files.ts';
import {withoutAppendedClangOptions} from './clang-options.ts';
import {type Compiler, type Compilers, identifyCompiler} from './compilers.ts';
import {readDevicePasses} from './device-passes.ts';
import {optionValues} from './options.ts';

export type FlagContext = {
	directory: string;
	/** Of the source file, with its dot. */
	extension: string;
	compilers: Compilers;
	environment?: Record<string, string | undefined>;
};

/** Reads a compile command from which the words that name one object have been removed. */
export function parseFlags(text: string, context: FlagContext): Flags {
	const {directory, extension, compilers, environment = process.env} = context;
	const words = withoutLaunchers(split(text), compilers);
	const compiler = identifyCompiler(words[0] ?? '', compilers);
	const options = effectiveOptions(words, compiler, environment);
	const language = languageOf(options, compiler, extension);
	const standard = standardOf(options, compiler);
	const own = directoriesOf(options, directory, ['-iquote', '-I', '--include-path']);
	const system = directoriesOf(options, directory, ['-isystem', '--system-include', '-idirafter']);
	const includeDirectories = [...own.keys()];
	const systemIncludeDirectories = [...system.keys()];
	const searched = [directory, ...includeDirectories, ...systemIncludeDirectories];

	return {
		text,
		directory,
		words,
		language,
		isNvcc: compiler.kind === 'nvcc',
		isClang: compiler.kind === 'clang',
		...readDevicePasses(options, compiler, language),
		optimization: options.findLast(word => /^-O\w*$/.test(word)) ?? '-O0',
		standard,
		includeDirectories,
		systemIncludeDirectories,
		spelledDirectories: new Map([...own, ...system]),
		forcedIncludes: forcedIncludesOf(options, searched),
		definitions: definitionsOf(options, language, standard),
	};
}

/** For running the compiler outside the build. Where nvcc is installed too, hipcc would pick it. */
export function compilerEnvironment({architectures}: Flags): Record<string, string> {
	const isAmd = architectures.some(name => /^(?:gfx|amdgcn)/.test(name));
	return {...withoutAppendedClangOptions(process.env), ...(isAmd ? {HIP_PLATFORM: 'amd'} : {})};
}

function withoutLaunchers(words: string[], compilers: Compilers): string[] {
	const start = words.findIndex(word => compilers.has(word));
	return words.slice(Math.max(0, start));
}

/** The options that the compiler acts on. Those that clang's driver only hands on count too. */
function effectiveOptions(
	words: string[],
	{kind}: Compiler,
	environment: Record<string, string | undefined>,
): string[] {
	const own = words.slice(1).filter(word => word !== '-Xclang');
	if (kind !== 'nvcc') return own;
	const wordsIn = (name: string): string[] => environment[name]?.match(/\S+/g) ?? [];
	return [...wordsIn('NVCC_PREPEND_FLAGS'), ...own, ...wordsIn('NVCC_APPEND_FLAGS')];
}

function languageOf(options: string[], {name}: Compiler, extension: string): Language {
	const implied = name.startsWith('hipcc') ? 'hip' : extension.slice(1);
	const stated = optionValues(options, '-x').at(-1) ?? implied;
	if (stated === 'hip') return 'hip';
	return stated === 'cu' || stated === 'cuda' ? 'cuda' : 'c++';
}

const standardYears: Record<string, number> = {
	'98': 1998,
	'0x': 2011,
	'1y': 2014,
	'1z': 2017,
	'2a': 2020,
	'2b': 2023,
	'2c': 2026,
};

function standardOf(options: string[], {kind, major}: Compiler): number {
	const stated = optionValues(options, '-std', '--std').at(-1) ?? '';
	const suffix = /\+\+(\d\w)$/.exec(stated)?.[1];
	if (suffix !== undefined) return standardYears[suffix] ?? 2000 + Number(suffix);
	return kind === 'clang' && major !== undefined && major < 16 ? 2014 : 2017;
}

/** By real path, as the command first spells it. Each option's come before the next option's. */
function directoriesOf(options: string[], base: string, names: string[]): Map<string, string> {
	const directories = new Map<string, string>();
	for (const spelled of names.flatMap(name => optionValues(options, name)))
		directories.getOrInsertComputed(realPath(path.resolve(base, spelled)), () => spelled);
	return directories;
}

function forcedIncludesOf(options: string[], searched: string[]): string[] {
	// A precompiled header is named again by the -include of its source.
	const others = options.filter(
		word => word !== '-include-pch' && !word.startsWith('--include-path'),
	);
	const names = optionValues(others, '-include', '--include', '-imacros', '--pre-include');
	return unique(
		names.map(name => {
			const candidates = searched.map(directory => path.resolve(directory, name));
			return realPath(candidates.find(isFile) ?? candidates[0] ?? name);
		}),
	);
}

const predefined: Record<Language, string[]> = {
	hip: ['__HIP__', '__HIPCC__'],
	cuda: ['__CUDACC__'],
	'c++': [],
};

const standardDates: Record<number, string> = {
	1998: '199711',
	2003: '199711',
	2014: '201402',
	2020: '202002',
	2023: '202302',
	2026: '202400',
};

/** -D and -U take effect in their order. */
function definitionsOf(
	options: string[],
	language: Language,
	standard: number,
): Map<string, string> {
	const definitions = new Map(predefined[language].map(name => [name, '1']));
	definitions.set('__cplusplus', standardDates[standard] ?? `${standard}03`);
	for (const [index, word] of options.entries()) {
		if (!word.startsWith('-D') && !word.startsWith('-U')) continue;
		const operand = word.length > 2 ? word.slice(2) : (options[index + 1] ?? '');
		const [name = '', ...value] = operand.replace(/^=/, '').split('=');
		if (word.startsWith('-U')) definitions.delete(name);
		else definitions.set(name, value.length > 0 ? value.join('=') : '1');
	}
	return definitions;
}
