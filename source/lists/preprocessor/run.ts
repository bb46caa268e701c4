import {execFile} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type {Flags} from '../../model/compile.ts';
import {type Invocation, passesOf, preprocessorInvocation} from '../../project/run-compiler.ts';
import {unique} from '../../support/collections.ts';
import {realPath} from '../../support/files.ts';

export type Input = {
	/** Its includes must not depend on where it lies. */
	text: string;
	flags: Flags;
	/** Of the file that the flags are for, as it may choose the language. */
	extension: string;
};

/** `missing` names an included file that was not found. */
export type Failure = {message: string; missing?: string};

/** The result holds for as long as the `dependencies` stay as they are. Some may not exist. */
export type Preprocessed = {dependencies: string[]} & ({outputs: string[]} | {failure: Failure});

/** Gives the output of `-E -dD` for each pass of the compiler. */
export async function preprocess(input: Input, signal?: AbortSignal): Promise<Preprocessed> {
	using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'shard-tui-'));
	const file = path.join(scratch.path, `shard_tui_input${input.extension}`);
	fs.writeFileSync(file, input.text);
	return await runPasses(file, input.flags, signal);
}

async function runPasses(file: string, flags: Flags, signal?: AbortSignal): Promise<Preprocessed> {
	const outputs: string[] = [];
	for (const invocation of invocationsFor(file, flags)) {
		const {output, error} = await invoke(invocation, path.dirname(file), signal);
		outputs.push(output);
		if (error === undefined) continue;
		const failure = readFailure(error);
		const included = filesEntered(outputs, flags);
		return {failure, dependencies: [...included, ...placesSearched(failure, included, flags)]};
	}
	return {outputs, dependencies: filesEntered(outputs, flags)};
}

function invocationsFor(file: string, flags: Flags): Invocation[] {
	const devices = passesOf(flags).map(pass =>
		preprocessorInvocation(flags, file, {pass, extra: [flags.isNvcc ? '-Xcompiler=-dD' : '-dD']}),
	);
	if (!flags.isNvcc) return devices;
	// Given -E, nvcc always preprocesses for a device. Its host pass lacks only this macro.
	const extra = ['-Xcompiler=-dD,-U__CUDA_ARCH__'];
	return [preprocessorInvocation(flags, file, {extra}), ...devices];
}

function invoke(
	{tool, arguments: arguments_, cwd, env}: Invocation,
	temporaryDirectory: string,
	signal: AbortSignal | undefined,
): Promise<{output: string; error?: string}> {
	// Errors are read below, so they must be in English.
	const environment = {...process.env, ...env, TMPDIR: temporaryDirectory, LANGUAGE: 'C'};
	const options = {cwd, env: environment, signal, maxBuffer: 2 ** 29 - 24};
	return new Promise(resolve => {
		execFile(tool, arguments_, options, (error, output, errors) => {
			resolve(error ? {output, error: errors || error.message} : {output});
		});
	});
}

function readFailure(errors: string): Failure {
	const lines = errors.replaceAll(/\u001B\[[\d;]*[mK]/g, '').split('\n');
	const line = lines.find(candidate => /\berror\b/.test(candidate)) ?? lines.join(' ');
	const message = line.replace(/^.*?\berror: /, '').trim();
	const missing = /^'(.+)' file not found|^(.+): No such file or directory/.exec(message);
	return {message, missing: missing?.[1] ?? missing?.[2]};
}

/** The preprocessor marks each file that it enters: `# 1 "name" 1`. */
function filesEntered(outputs: string[], {words, directory}: Flags): string[] {
	const names = outputs.flatMap(output =>
		Array.from(output.matchAll(/\n# 1 "([^<].*)" 1\b/g), ([, name = '']) => name),
	);
	const files = unique(names).map(name => absolute(unescape(name), directory));
	return unique([...words.slice(0, 1).filter(tool => path.isAbsolute(tool)), ...files]);
}

/** Clang writes each byte outside ASCII as an octal escape. */
function unescape(name: string): string {
	if (!name.includes('\\')) return name;
	const bytes = Buffer.from(name)
		.toString('latin1')
		.replaceAll(/\\([0-7]{3}|.)/g, (_, code: string) =>
			code.length === 3 ? String.fromCodePoint(Number.parseInt(code, 8)) : code,
		);
	return Buffer.from(bytes, 'latin1').toString();
}

/** After a link, `..` is not the directory that the path seems to name. */
function absolute(name: string, directory: string): string {
	const file = path.isAbsolute(name) ? name : `${directory}/${name}`;
	return file.includes('/../') ? realPath(file) : file;
}

function placesSearched({missing}: Failure, included: string[], flags: Flags): string[] {
	if (missing === undefined) return [];
	const directories = [
		...flags.includeDirectories,
		...flags.systemIncludeDirectories,
		...included.map(file => path.dirname(file)),
	];
	return unique(directories.map(directory => path.resolve(directory, missing)));
}
