import {hash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const decoder = new TextDecoder();

export const readText = (file: string): string => decoder.decode(fs.readFileSync(file));

export const readTextIfPresent = (file: string): string | undefined =>
	isFile(file) ? readText(file) : undefined;

export function statOf(file: string): fs.Stats | undefined {
	try {
		return fs.statSync(file, {throwIfNoEntry: false});
	} catch {
		// A file where a directory was expected, or a link loop: nothing to read either way.
		return undefined;
	}
}

export const isFile = (file: string): boolean => statOf(file)?.isFile() ?? false;

export function isReadable(file: string): boolean {
	try {
		fs.accessSync(file, fs.constants.R_OK);
		return true;
	} catch {
		return false;
	}
}

/** Changes with every save, also with one that renames another file over this one. */
export const versionIn = (stats: fs.Stats | undefined): string =>
	stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';

export const versionOf = (file: string): string => versionIn(statOf(file));

/** Replaces the file in one step. Unchanged content keeps its mtime. Returns whether it wrote. */
export function writeIfChanged(file: string, content: string | Buffer): boolean {
	const bytes = Buffer.from(content);
	const existing = statOf(file);
	if (existing?.size === bytes.length && fs.readFileSync(file).equals(bytes)) return false;
	fs.mkdirSync(path.dirname(file), {recursive: true});
	const temporary = `${file}.${process.pid}.shard-tui`;
	try {
		fs.writeFileSync(temporary, bytes, {flag: 'wx', mode: existing?.mode});
		fs.renameSync(temporary, file);
	} finally {
		fs.rmSync(temporary, {force: true});
	}
	return true;
}

/** For a file in `<state>/<cache>/` that can be worked out again. No link is written through. */
export function writeToCache(file: string, content: string | Buffer): void {
	const directory = path.dirname(file);
	try {
		if (![directory, path.dirname(directory)].some(isLink)) writeIfChanged(file, content);
	} catch {
		// In a build directory that cannot be written, the result lasts only as long as the process.
	}
}

export const isLink = (file: string): boolean =>
	fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink() ?? false;

/** Removes what a killed `writeIfChanged` left beside a file. */
export function removeTemporaries(file: string): void {
	const directory = path.dirname(file);
	for (const name of namesIn(directory)) {
		const owner = /^(.*)\.\d+\.shard-tui$/s.exec(name)?.[1];
		if (owner === path.basename(file)) fs.rmSync(path.join(directory, name));
	}
}

/** Sorted, and empty where there is no such directory. */
export const namesIn = (directory: string): string[] =>
	statOf(directory)?.isDirectory() ? fs.readdirSync(directory).sort() : [];

export const digest = (content: string | Buffer, length = 12): string =>
	hash('sha1', content).slice(0, length);

export const isInside = (directory: string, file: string): boolean =>
	file.startsWith(directory.endsWith(path.sep) ? directory : directory + path.sep);

/** Relative to the directory where the file lies in it, else absolute. */
export const displayPath = (directory: string, file: string): string =>
	isInside(directory, file) ? file.slice(directory.length).replace(/^\//, '') : file;

export const realPath = (file: string): string =>
	statOf(file) ? fs.realpathSync.native(file) : path.resolve(file);
