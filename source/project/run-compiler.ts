import {spawnSync} from 'node:child_process';
import type {Flags} from '../model/compile.ts';
import {missingTool} from '../support/run-sync.ts';
import {compilerEnvironment} from './flags.ts';

/** A compiler run outside the build, with a command's own flags and without its launchers. */
export type Invocation = {
	tool: string;
	arguments: string[];
	cwd: string;
	/** To add to this process's environment. */
	env: Record<string, string>;
};

/** `host`, or one of the command's architectures. nvcc preprocesses only for a device. */
export type Pass = string;

export function compilerInvocation(flags: Flags, extra: string[]): Invocation {
	const [tool = '', ...options] = flags.words;
	const env = compilerEnvironment(flags);
	return {tool, arguments: [...options, ...extra], cwd: flags.directory, env};
}

/** The passes in which a command's source may expand differently. */
export function passesOf({language, isNvcc, architectures}: Flags): Pass[] {
	if (language === 'c++') return ['host'];
	const devices = architectures.length > 0 ? architectures : ['device'];
	return isNvcc ? devices : ['host', ...devices];
}

/** Preprocesses `file` for one pass, to the standard output. `extra` may ask for -dD or -MD -MF. */
export function preprocessorInvocation(
	flags: Flags,
	file: string,
	{pass = 'host', extra = []}: {pass?: Pass; extra?: string[]} = {},
): Invocation {
	const words = forOnePass(flags, withoutPrecompiledHeader(flags.words), pass);
	return compilerInvocation({...flags, words}, ['-w', '-E', ...extra, file]);
}

/** For code that cannot wait, such as the build step. Elsewhere, give the invocation to `run`. */
export function invokeSync({tool, arguments: arguments_, cwd, env}: Invocation): {
	failed: boolean;
	stdout: string;
	stderr: string;
} {
	const {error, status, stdout, stderr} = spawnSync(tool, arguments_, {
		cwd,
		env: {...process.env, ...env},
		encoding: 'utf8',
		maxBuffer: Infinity,
	});
	if (error) throw missingTool(tool);
	return {failed: status !== 0, stdout, stderr};
}

/** It may not be built yet, and the -include of its source gives the same text. */
function withoutPrecompiledHeader(words: string[]): string[] {
	const index = words.indexOf('-include-pch');
	if (index < 0) return words;
	return words[index - 1] === '-Xclang' ? words.toSpliced(index - 1, 4) : words.toSpliced(index, 2);
}

const clangArchitecture = /^--(?:offload-arch|cuda-gpu-arch|amdgpu-target)=/;
const nvccArchitecture =
	/^(?:--generate-code|-gencode|-arch|--gpu-architecture|-code|--gpu-code)(=|$)/;

function forOnePass(
	{language, isNvcc, architectures}: Flags,
	words: string[],
	pass: Pass,
): string[] {
	if (language === 'c++') return words;
	if (isNvcc) {
		const architecture = architectures.includes(pass) ? pass : architectures[0];
		const isNumbered = architecture !== undefined && /^\d/.test(architecture);
		const others = withoutNvccArchitectures(words);
		return isNumbered ? [...others, `-arch=compute_${architecture}`] : others;
	}
	if (pass === 'host') return [...words, '--cuda-host-only'];
	if (!architectures.includes(pass)) return [...words, '--cuda-device-only'];
	const others = words.filter(word => !clangArchitecture.test(word));
	return [...others, `--offload-arch=${pass}`, '--cuda-device-only'];
}

function withoutNvccArchitectures(words: string[]): string[] {
	const takesNextWord = (word = ''): boolean => nvccArchitecture.exec(word)?.[1] === '';
	return words.filter(
		(word, index) => !nvccArchitecture.test(word) && !takesNextWord(words[index - 1]),
	);
}
