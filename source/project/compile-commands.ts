import path from 'node:path';
import {join, split} from 'shlex';
import type {CompileCommand, Flags} from '../model/compile.ts';
import {UserError} from '../support/errors.ts';
import {readTextIfPresent, realPath, statOf} from '../support/files.ts';
import {runSync} from '../support/run-sync.ts';
import {type Edge, readBuildFile} from './build-file.ts';
import {parseFlags} from './flags.ts';
import type {BuildDirectory} from './locate.ts';

type Entry = {directory: string; command: string; file: string; output?: string};

const word = String.raw`(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+`;
const perObjectOptions = new RegExp(String.raw` (?:-MD(?= )|-(?:o|c|dc|MT|MF) ${word})`, 'g');
const outputOption = new RegExp(` -o (${word})`);
const moduleMapOption = new RegExp(
	String.raw` (?:@|-fmodule-mapper=)(?=(?:"[^"]*|'[^']*|\S*)\.modmap\b)(${word})`,
);
const responseFileOption = new RegExp(` (?:@|(?:--options-file|-optf)[ =])(${word})`, 'g');

export const compileCommandsFile = (build: BuildDirectory): string =>
	path.join(build.path, 'compile_commands.json');

/** In the order of the build file, which is the order in which ninja starts them. */
export function readCompileCommands(build: BuildDirectory): CompileCommand[] {
	const targetOf = targetFinder(build);
	const flagsOf = flagReader(build);
	const realDirectories = new Map<string, string>();
	const realFileOf = ({directory, file}: Entry): string => {
		const absolute = path.isAbsolute(file) ? file : path.resolve(directory, file);
		const parent = path.dirname(absolute);
		return `${realDirectories.getOrInsertComputed(parent, () => realPath(parent))}/${path.basename(absolute)}`;
	};
	return readEntries(build).flatMap(entry => {
		const output = objectOf(entry);
		const target = /\.o(?:bj)?$/.test(output) ? targetOf(output) : undefined;
		if (target === undefined) return [];
		const file = realFileOf(entry);
		const spelledFile = entry.file;
		return {file, spelledFile, output, target, flags: flagsOf(entry), ...moduleMapOf(entry)};
	});
}

function objectOf({directory, command, output}: Entry): string {
	const object = output ?? split(outputOption.exec(command)?.[1] ?? '')[0] ?? '';
	const relative = path.isAbsolute(object) ? path.relative(directory, object) : object;
	return relative.replaceAll('/./', '/');
}

/** An object's path names its target, unless CMake was asked for short directories. */
function targetFinder(build: BuildDirectory): (output: string) => string | undefined {
	let edges: Map<string, Edge> | undefined;
	return output => {
		const named = /(?:^|\/)CMakeFiles\/([^/]+)\.dir\//.exec(output)?.[1];
		if (named !== undefined || !/(?:^|\/)[._]o\//.test(output)) return named;
		edges ??= readBuildFile(build.path).edges;
		return edges.get(output)?.target;
	};
}

function moduleMapOf({command, directory}: Entry): Pick<CompileCommand, 'moduleMap'> {
	const quoted = command.includes('.modmap') ? moduleMapOption.exec(command)?.[1] : undefined;
	return quoted === undefined ? {} : {moduleMap: path.resolve(directory, ...split(quoted))};
}

/** Commands with equal flags share one value. */
function flagReader({compilers}: BuildDirectory): (entry: Entry) => Flags {
	const byText = new Map<string, Flags>();
	return ({command, directory, file}) => {
		const text = expandResponseFiles(withoutPerObjectWords(command), directory);
		const extension = path.extname(file);
		return byText.getOrInsertComputed(text + extension, () =>
			parseFlags(text, {directory, extension, compilers}),
		);
	};
}

function withoutPerObjectWords(command: string): string {
	const shared = command.includes('.modmap') ? command.replace(moduleMapOption, '') : command;
	// CMake writes a dollar sign here with a backslash for the shell, and may double it for ninja.
	return shared.replace(perObjectOptions, '').replaceAll(/\\\$\$?/g, '$');
}

/** Response files may name others, and even themselves. */
const deepestResponseFile = 8;

function expandResponseFiles(text: string, directory: string, depth = 0): string {
	if (depth === deepestResponseFile || !/ (?:@|--?opt[if])/.test(text)) return text;
	return text.replace(responseFileOption, (option, quoted: string) => {
		const words = readResponseFile(path.resolve(directory, ...split(quoted)));
		return words ? expandResponseFiles(` ${join(words)}`, directory, depth + 1) : option;
	});
}

/** Undefined where the build has yet to write it, or its quotes do not close. */
function readResponseFile(file: string): string[] | undefined {
	const content = readTextIfPresent(file);
	try {
		return content === undefined ? undefined : split(content);
	} catch {
		return undefined;
	}
}

function readEntries(build: BuildDirectory): Entry[] {
	const file = compileCommandsFile(build);
	const exported = isExportCurrent(build) ? readTextIfPresent(file) : undefined;
	const text = exported ?? runSync(build.ninja, ['-C', build.path, '-t', 'compdb', '-x']);
	try {
		return (JSON.parse(text) as Entry[]).filter(entry => typeof entry.command === 'string');
	} catch {
		throw new UserError(
			`${file} is damaged.`,
			`Delete it, or configure again with: cmake ${build.path}`,
		);
	}
}

/** CMake finishes the export with the build file, and leaves it behind when it is turned off. */
function isExportCurrent(build: BuildDirectory): boolean {
	if (build.cache.get('CMAKE_EXPORT_COMPILE_COMMANDS') === 'ON') return true;
	const savedAt = (file: string): number => statOf(file)?.mtimeMs ?? 0;
	return savedAt(path.join(build.path, 'build.ninja')) - savedAt(compileCommandsFile(build)) < 250;
}
