import fs from 'node:fs';
import path from 'node:path';
import {groupBy} from '../support/collections.ts';
import {isFile, readText, realPath, statOf, versionIn, versionOf} from '../support/files.ts';
import {type Observation, observationsOf} from '../support/observations.ts';
import {NotUnderstood} from './scanner/code.ts';
import {CppFile} from './scanner/cpp-file.ts';

export const maximumFileBytes = 16 * 2 ** 20;

export type Include = {name: string; isQuoted: boolean};
/** Undefined on a bare source tree, where headers are found by name. */
export type IncludeDirectories = readonly string[] | undefined;

export function parseInclude(operand: string): Include | undefined {
	const [, quoted, angled] = /^(?:"([^"\n]+)"|<([^>\n]+)>)/.exec(operand) ?? [];
	const name = quoted ?? angled;
	return name === undefined ? undefined : {name, isQuoted: quoted !== undefined};
}

/** A snapshot of a project's files: each is read and scanned at most once. */
export class SourceTree {
	readonly root: string;
	readonly #texts = new Map<string, string>();
	readonly #versions = new Map<string, string>();
	readonly #scanned = new Map<string, CppFile>();
	readonly #includes = new Map<string, Include[]>();
	/** Headers that were found beside their includer: a copy names them by their place. */
	readonly #neighbours = new Set<string>();
	readonly #included = new Map<IncludeDirectories, Map<string, string[]>>();
	readonly #entries = new Map<string, boolean>();
	readonly #exists = new Map<string, boolean>();
	readonly #searches = new Map<IncludeDirectories, Map<string, string | undefined>>();
	#files: string[] | undefined;
	#filesByName: Map<string, string[]> | undefined;

	/** Files that have not changed since an `earlier` snapshot are not read or scanned again. */
	constructor(root: string, earlier?: SourceTree) {
		this.root = root;
		if (!earlier) return;
		this.#files = earlier.#files;
		for (const [file, version] of earlier.#versions) {
			if (!earlier.#texts.has(file) || versionOf(file) !== version) continue;
			this.#versions.set(file, version);
			copyEntry(earlier.#texts, this.#texts, file);
			copyEntry(earlier.#scanned, this.#scanned, file);
			copyEntry(earlier.#includes, this.#includes, file);
		}
	}

	/** Every file outside hidden, dependency and build directories. Links are not followed. */
	get files(): string[] {
		this.#files ??= walk(this.root, [], true).sort();
		return this.#files;
	}

	/** The files that anything derived from this tree depends on. */
	get filesRead(): string[] {
		return [...new Set([...this.#texts.keys(), ...this.#neighbours])];
	}

	/** Every file that was read, and every place where one was looked for. */
	get observations(): Observation[] {
		const unread = [...this.#exists].filter(([file]) => !this.#versions.has(file));
		return [
			...observationsOf('version', this.#versions),
			...observationsOf('isFile', unread),
			...observationsOf('exists', this.#entries),
		];
	}

	text(file: string): string {
		return this.#texts.getOrInsertComputed(file, () => {
			const stats = statOf(file);
			this.#versions.set(file, versionIn(stats));
			return readLimited(file, stats?.size ?? 0);
		});
	}

	/** The version that this snapshot holds, which is today's for a file that it has not read. */
	version(file: string): string {
		return this.#versions.get(file) ?? versionOf(file);
	}

	scan(file: string): CppFile {
		return this.#scanned.getOrInsertComputed(file, () => new CppFile(file, this.text(file)));
	}

	/** The scanned file, unless a quick look shows that it lacks `word`. */
	scanFor(file: string, word: string): CppFile | undefined {
		return this.#scanned.has(file) || this.text(file).includes(word) ? this.scan(file) : undefined;
	}

	/** The included file where it lies beside its includer, which a copy elsewhere would miss. */
	resolveBeside(includer: string, include: Include): string | undefined {
		if (!include.isQuoted || path.isAbsolute(include.name)) return undefined;
		const directory = path.dirname(includer);
		// Most names start with a folder that is not there, which one look settles for all of them.
		const slash = include.name.indexOf('/');
		if (slash > 0 && !this.#hasEntry(`${directory}/${include.name.slice(0, slash)}`))
			return undefined;
		const candidate = path.resolve(directory, include.name);
		if (!this.isFile(candidate)) return undefined;
		this.#neighbours.add(candidate);
		return candidate;
	}

	/** The project headers that a file names, whatever guards surround them. */
	includedBy(file: string, directories: IncludeDirectories): string[] {
		const byFile = this.#included.getOrInsertComputed(directories, () => new Map());
		return byFile.getOrInsertComputed(file, () =>
			this.#includes
				.getOrInsertComputed(file, () => findIncludes(this.text(file)))
				.flatMap(include => this.resolve(file, include, directories) ?? []),
		);
	}

	resolve(includer: string, include: Include, directories: IncludeDirectories): string | undefined {
		const searches = this.#searches.getOrInsertComputed(directories, () => new Map());
		return (
			this.resolveBeside(includer, include) ??
			searches.getOrInsertComputed(include.name, () => this.#search(include.name, directories))
		);
	}

	/** The files, then everything they include, nearest first. Lazy, as most searches end early. */
	*closure(files: string | string[], directories: IncludeDirectories): Generator<string> {
		const seen = new Set([files].flat());
		for (const current of seen) {
			yield current;
			for (const header of this.includedBy(current, directories)) seen.add(header);
		}
	}

	isFile(file: string): boolean {
		return this.#exists.getOrInsertComputed(file, () => isFile(file));
	}

	#hasEntry(file: string): boolean {
		return this.#entries.getOrInsertComputed(file, () => statOf(file) !== undefined);
	}

	#search(name: string, directories: IncludeDirectories): string | undefined {
		if (path.isAbsolute(name)) {
			// Other paths have their links resolved, and one header must have one path.
			const file = path.join(realPath(path.dirname(name)), path.basename(name));
			return this.isFile(file) ? file : undefined;
		}
		if (directories) {
			const candidates = directories.map(directory => path.resolve(directory, name));
			return candidates.find(file => this.isFile(file));
		}
		this.#filesByName ??= groupBy(this.files, file => path.basename(file));
		return this.#filesByName.get(path.basename(name))?.find(file => file.endsWith(`/${name}`));
	}
}

function findIncludes(text: string): Include[] {
	// The look back comes second, so that the search can skip from one `#` to the next.
	const lines = text.matchAll(/#(?=[ \t]*include)(?<=^[ \t]*#)[ \t]*include[ \t]*(.*)/gm);
	return Array.from(lines).flatMap(([, operand = '']) => parseInclude(operand) ?? []);
}

function copyEntry<Value>(from: Map<string, Value>, to: Map<string, Value>, key: string): void {
	const value = from.get(key);
	if (value !== undefined) to.set(key, value);
}

function readLimited(file: string, size: number): string {
	if (size > maximumFileBytes) {
		throw new NotUnderstood(
			file,
			1,
			`the file is larger than the limit of ${maximumFileBytes / 2 ** 20} MB`,
		);
	}
	try {
		return readText(file);
	} catch (error) {
		throw new NotUnderstood(
			file,
			1,
			`the file cannot be read (${(error as NodeJS.ErrnoException).code})`,
		);
	}
}

function walk(directory: string, files: string[], isRoot = false): string[] {
	let entries: fs.Dirent[];
	try {
		entries = fs.readdirSync(directory, {withFileTypes: true});
	} catch {
		// A directory that we may not read holds nothing that the build could compile.
		return files;
	}
	if (!isRoot && entries.some(({name}) => name === 'CMakeCache.txt')) return files;
	for (const entry of entries) {
		const file = `${directory}/${entry.name}`;
		if (entry.name.startsWith('.') || entry.name === 'node_modules' || entry.name === 'CMakeFiles')
			continue;
		if (entry.isDirectory()) walk(file, files);
		else if (entry.isFile() || isFile(file)) files.push(file);
	}
	return files;
}
