import fs from 'node:fs';
import path from 'node:path';
import {cached, groupBy} from '../support/collections.ts';
import {isFile, readText, statOf, versionIn, versionOf} from '../support/files.ts';
import {NotUnderstood} from './scanner/code.ts';
import {CppFile} from './scanner/cpp-file.ts';

export const maximumFileBytes = 16 * 2 ** 20;

export type Include = {name: string; isQuoted: boolean};
/** Undefined on a bare source tree, where headers are found by name. */
export type IncludeDirectories = readonly string[] | undefined;

export function parseInclude(operand: string): Include | undefined {
	const match = /^(?:"([^"\n]+)"|<([^>\n]+)>)/.exec(operand);
	return match ? {name: match[1] ?? match[2]!, isQuoted: match[1] !== undefined} : undefined;
}

/** A snapshot of a project's files: each is read and scanned at most once. */
export class SourceTree {
	readonly root: string;
	readonly #texts = new Map<string, string>();
	readonly #versions = new Map<string, string>();
	readonly #scanned = new Map<string, CppFile>();
	readonly #includes = new Map<string, Include[]>();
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
			if (versionOf(file) !== version || !earlier.#texts.has(file)) continue;
			this.#versions.set(file, version);
			this.#texts.set(file, earlier.#texts.get(file)!);
			if (earlier.#scanned.has(file)) this.#scanned.set(file, earlier.#scanned.get(file)!);
			if (earlier.#includes.has(file)) this.#includes.set(file, earlier.#includes.get(file)!);
		}
	}

	/** Every file outside hidden, dependency and build directories. Linked directories are not entered. */
	get files(): string[] {
		return (this.#files ??= walk(this.root, [], true).sort());
	}

	/** The files that anything derived from this tree depends on. */
	get filesRead(): string[] {
		return [...this.#texts.keys()];
	}

	text(file: string): string {
		return cached(this.#texts, file, () => {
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
		return cached(this.#scanned, file, () => new CppFile(file, this.text(file)));
	}

	/** The included file where it lies beside its includer, which a copy elsewhere would no longer find. */
	resolveBeside(includer: string, include: Include): string | undefined {
		if (!include.isQuoted) return undefined;
		const candidate = path.resolve(path.dirname(includer), include.name);
		return this.#isFile(candidate) ? candidate : undefined;
	}

	/** The project headers that a file names, whatever guards surround them. */
	includedBy(file: string, directories: IncludeDirectories): string[] {
		const includes = cached(this.#includes, file, () =>
			Array.from(this.text(file).matchAll(/^[ \t]*#[ \t]*include[ \t]*(.*)/gm)).flatMap(
				match => parseInclude(match[1]!) ?? [],
			),
		);
		return includes.flatMap(include => this.resolve(file, include, directories) ?? []);
	}

	resolve(includer: string, include: Include, directories: IncludeDirectories): string | undefined {
		const searches = cached(this.#searches, directories, () => new Map());
		return (
			this.resolveBeside(includer, include) ??
			cached(searches, include.name, () =>
				directories
					? directories
							.map(directory => path.resolve(directory, include.name))
							.find(file => this.#isFile(file))
					: this.#findByName(include.name),
			)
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

	#isFile(file: string): boolean {
		return cached(this.#exists, file, () => isFile(file));
	}

	#findByName(name: string): string | undefined {
		this.#filesByName ??= groupBy(this.files, file => path.basename(file));
		return this.#filesByName.get(path.basename(name))?.find(file => file.endsWith(`/${name}`));
	}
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
