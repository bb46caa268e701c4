import fs from 'node:fs';
import path from 'node:path';
import type {Flags} from '../model/compile.ts';
import {compilerEnvironment} from '../project/flags.ts';
import {digest, isFile} from '../support/files.ts';
import {Elf, Unreadable} from './elf.ts';
import {runTool} from './tool.ts';

export type OpenOptions = {flags: Flags; cacheDirectory: string; signal?: AbortSignal};

export const isBitcode = (bytes: Buffer): boolean =>
	bytes.toString('latin1', 0, 4) === 'BC\xC0\xDE';

/**
 * An object that was compiled for link-time optimisation holds no machine code, so its compiler is
 * asked for that.
 */
export async function openObject(object: string, options: OpenOptions): Promise<Elf> {
	const bytes = fs.readFileSync(object);
	if (isBitcode(bytes)) return lower(object, bytes, ['-c', '-O0', '-fPIC', '-x', 'ir'], options);
	const elf = new Elf(bytes);
	if (!elf.symbols.some(({name}) => name === '__gnu_lto_slim')) return elf;
	const words = ['-r', '-nostdlib', '-flinker-output=nolto-rel', '-flto-partition=one'];
	return lower(object, bytes, words, options);
}

/** Machine code for AMD bitcode, as -fgpu-rdc leaves it in an object. */
export function lowerDeviceCode(bytes: Buffer, architecture: string, options: OpenOptions) {
	const target = ['--target=amdgcn-amd-amdhsa', `-mcpu=${architecture}`, '-nogpulib'];
	return lower(digest(bytes), bytes, [...target, '-c', '-O1', '-x', 'ir'], options);
}

/** The result is kept under `key`, until other bytes come under that key. */
async function lower(key: string, bytes: Buffer, words: string[], options: OpenOptions) {
	const {flags, cacheDirectory, signal} = options;
	const directory = path.join(cacheDirectory, 'lowered', digest(key));
	const result = path.join(directory, `${digest(bytes)}.o`);
	if (isFile(result)) return new Elf(fs.readFileSync(result));

	fs.rmSync(directory, {recursive: true, force: true});
	fs.mkdirSync(directory, {recursive: true});
	const input = path.join(directory, 'input.o');
	const output = path.join(directory, 'output.o');
	fs.writeFileSync(input, bytes);
	const compiler = await findCompiler(flags);
	const {failed, message} = await runTool([compiler, '-w', ...words, input, '-o', output], {
		signal,
	});
	fs.rmSync(input);
	if (failed) throw new Unreadable(`its intermediate code does not compile alone (${message})`);
	fs.renameSync(output, result);
	return new Elf(fs.readFileSync(result));
}

/** The compiler behind hipcc or nvcc, which would add flags for source files. */
async function findCompiler(flags: Flags): Promise<string> {
	const [compiler = ''] = flags.words;
	if (flags.isNvcc) return /-(?:ccbin|-compiler-bindir)[= ](\S+)/.exec(flags.text)?.[1] ?? 'g++';
	if (flags.language === 'c++') return compiler;
	const env = compilerEnvironment(flags);
	const {failed, stdout} = await runTool([compiler, '-print-prog-name=clang'], {env});
	return failed ? compiler : stdout.trim();
}
