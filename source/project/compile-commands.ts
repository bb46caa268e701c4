import path from 'node:path';
import {split} from 'shlex';
import type {CompileCommand, Flags} from '../model/compile.ts';
import {cached} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {readTextIfPresent, realPath, statOf} from '../support/files.ts';
import {runSync} from '../support/run-sync.ts';
import {compilersOf} from './compilers.ts';
import {parseFlags} from './flags.ts';
import type {BuildDirectory} from './locate.ts';

type Entry = {directory: string; command: string; file: string; output?: string};

const word = String.raw`(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+`;
const perFileOptions = new RegExp(String.raw` (?:-MD(?= )|-(?:o|c|dc|MT|MF) ${word})`, 'g');
const outputOption = new RegExp(` -o (${word})`);

export const compileCommandsFile = (build: BuildDirectory): string =>
	path.join(build.path, 'compile_commands.json');

/** In the order of the build file, which is the order in which ninja starts them. */
export function readCompileCommands(build: BuildDirectory): CompileCommand[] {
	const flagsByText = new Map<string, Flags>();
	const directories = new Map<string, string>();
	return readEntries(build).flatMap(({directory, command, file, output}) => {
		const object = output ?? split(outputOption.exec(command)?.[1] ?? '')[0] ?? '';
		const target = /(?:^|\/)CMakeFiles\/([^/]+)\.dir\/.*\.o(?:bj)?$/.exec(object)?.[1];
		if (!target) return [];
		// CMake writes a dollar sign here with a backslash for the shell, and may double it for ninja.
		const text = command.replace(perFileOptions, '').replaceAll(/\\\$\$?/g, '$');
		const extension = path.extname(file);
		const flags = cached(flagsByText, text + extension, () =>
			parseFlags(text, directory, extension, compilersOf(build)),
		);
		const absolute = path.isAbsolute(file) ? file : path.resolve(directory, file);
		const parent = cached(directories, path.dirname(absolute), () =>
			realPath(path.dirname(absolute)),
		);
		const relative = path.isAbsolute(object) ? path.relative(directory, object) : object;
		return [
			{
				file: `${parent}/${path.basename(absolute)}`,
				output: relative.replaceAll('/./', '/'),
				target,
				flags,
			},
		];
	});
}

function readEntries(build: BuildDirectory): Entry[] {
	const file = compileCommandsFile(build);
	// CMake finishes the two files together, and leaves the old one behind when the export is turned off.
	const lag =
		(statOf(path.join(build.path, 'build.ninja'))?.mtimeMs ?? 0) - (statOf(file)?.mtimeMs ?? 0);
	const isCurrent = build.cache.get('CMAKE_EXPORT_COMPILE_COMMANDS') === 'ON' || lag < 250;
	const text =
		(isCurrent ? readTextIfPresent(file) : undefined) ??
		runSync(build.ninja, ['-C', build.path, '-t', 'compdb']);
	try {
		return (JSON.parse(text) as Entry[]).filter(entry => typeof entry.command === 'string');
	} catch {
		throw new UserError(
			`${file} is damaged.`,
			`Delete it, or configure again with: cmake ${build.path}`,
		);
	}
}
