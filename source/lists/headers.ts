import type {Flags} from '../model/compile.ts';
import {groupBy} from '../support/collections.ts';
import type {CppFile, Directive} from './scanner/cpp-file.ts';
import type {IncludeDirectories, SourceTree} from './source-tree.ts';

export type MacroDefinition = {file: CppFile; directive: Directive; body: string};

/** The headers that one source may include, whatever the guards around their `#include` lines. */
export class Headers {
	readonly source: string;
	readonly tree: SourceTree;
	readonly flags: Flags | undefined;
	readonly directories: IncludeDirectories;
	/** What the command reads before the source, such as a precompiled header. */
	readonly forced: string[];
	readonly #index: HeaderIndex;
	#reaches: Array<ReadonlySet<string>> | undefined;

	constructor(source: string, {tree, flags}: {tree: SourceTree; flags: Flags | undefined}) {
		this.source = source;
		this.tree = tree;
		this.flags = flags;
		this.#index = indexes.getOrInsertComputed(tree, () => new HeaderIndex(tree));
		this.directories = flags && this.#index.directoriesOf(flags);
		this.forced = flags?.forcedIncludes.filter(file => tree.isFile(file)) ?? [];
	}

	/** The source, then its headers, nearest first. */
	walk(): Generator<string> {
		return this.tree.closure([this.source, ...this.forced], this.directories);
	}

	/** A header, and all that it may include. */
	reachOf(header: string): ReadonlySet<string> {
		return this.#index.reachOf(header, this.directories);
	}

	/** The headers whose text holds `word`, in the order of their paths. */
	mentioning(word: string): string[] {
		const reaches = this.#load();
		return within(reaches, this.#index.mentioning(word));
	}

	/** Every `#define` of a macro: first those in the source, then those in headers. */
	definitionsOf(name: string): MacroDefinition[] {
		const reaches = this.#load();
		const headers = within(reaches, this.#index.defining(name));
		const own = this.#index.definitionsIn(this.source).get(name) ?? [];
		if (headers.length === 0) return own;
		const others = headers.filter(header => header !== this.source);
		return [...own, ...others.flatMap(file => this.#index.definitionsIn(file).get(name) ?? [])];
	}

	#load(): Array<ReadonlySet<string>> {
		this.#reaches ??= [...this.forced, ...this.tree.includedBy(this.source, this.directories)].map(
			header => this.reachOf(header),
		);
		return this.#reaches;
	}
}

const within = (reaches: Array<ReadonlySet<string>>, files: string[]): string[] =>
	files.filter(file => reaches.some(reach => reach.has(file))).sort();

const indexes = new WeakMap<SourceTree, HeaderIndex>();

/** Sources share most of their headers, so each header is searched once for all of them. */
class HeaderIndex {
	readonly #tree: SourceTree;
	readonly #headers: string[] = [];
	readonly #known = new Set<string>();
	readonly #directoriesByFlags = new Map<Flags, string[]>();
	readonly #directoriesByText = new Map<string, string[]>();
	readonly #reaches = new Map<IncludeDirectories, Map<string, Set<string>>>();
	readonly #mentions = new Map<string, {searched: number; files: string[]}>();
	readonly #definers = new Map<string, string[]>();
	readonly #definitions = new Map<string, Map<string, MacroDefinition[]>>();

	constructor(tree: SourceTree) {
		this.#tree = tree;
	}

	/** One array for each search path, since the tree remembers its searches by that array. */
	directoriesOf(flags: Flags): string[] {
		return this.#directoriesByFlags.getOrInsertComputed(flags, () => {
			const directories = [...flags.includeDirectories, ...flags.systemIncludeDirectories];
			return this.#directoriesByText.getOrInsertComputed(directories.join('\n'), () => directories);
		});
	}

	reachOf(header: string, directories: IncludeDirectories): Set<string> {
		const byHeader = this.#reaches.getOrInsertComputed(directories, () => new Map());
		return byHeader.getOrInsertComputed(header, () => {
			const reach = new Set(this.#tree.closure(header, directories));
			for (const file of reach) if (!this.#known.has(file)) this.#add(file);
			return reach;
		});
	}

	mentioning(word: string): string[] {
		const found = this.#mentions.getOrInsertComputed(word, () => ({searched: 0, files: []}));
		for (const file of this.#headers.slice(found.searched)) {
			if (this.#tree.text(file).includes(word)) found.files.push(file);
		}
		found.searched = this.#headers.length;
		return found.files;
	}

	defining(name: string): string[] {
		return this.#definers.get(name) ?? [];
	}

	definitionsIn(path: string): Map<string, MacroDefinition[]> {
		return this.#definitions.getOrInsertComputed(path, () =>
			readDefinitions(this.#tree.scan(path)),
		);
	}

	#add(file: string): void {
		this.#known.add(file);
		this.#headers.push(file);
		for (const [, name = ''] of this.#tree.text(file).matchAll(/#[ \t]*define[ \t]+(\w+)/g)) {
			const files = this.#definers.getOrInsertComputed(name, () => []);
			if (files.at(-1) !== file) files.push(file);
		}
	}
}

function readDefinitions(file: CppFile): Map<string, MacroDefinition[]> {
	const definitions = file.directives
		.filter(({keyword}) => keyword === 'define')
		.map(directive => {
			const [, name = '', body = ''] = /^(\w*)(.*)/s.exec(directive.rest) ?? [];
			return {name, file, directive, body: body.trim()};
		});
	return groupBy(definitions, ({name}) => name);
}
