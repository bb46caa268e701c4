import fs from 'node:fs';
import path from 'node:path';
import {blankComments, blankLiterals} from '../../lists/scanner/code.ts';
import type {CompileCommand, Flags} from '../../model/compile.ts';
import {isFile, isReadable, statOf, versionIn, versionOf} from '../../support/files.ts';
import {findHazard} from './hazards.ts';
import {findKernelMacros, type KernelMacro} from './kernels.ts';

/** A file as it was read. Its path is spelled as the compiler will spell it, links and all. */
export type Surveyed = {
	file: string;
	version: string;
	savedAt: number;
	/** Undefined where the file has no template, and so no body to skip. One character is a byte. */
	text: {raw: string; bare: string} | undefined;
	includes: Array<{name: string; isQuoted: boolean; isNext: boolean}>;
	kernelMacros: KernelMacro[];
	hazard: {line: number; reason: string} | undefined;
	usesModules: boolean;
};

/** Every GPU compile reads these, and they define the very words that are looked for. */
const runtimeHeader = /^(?:(?:hip|hsa|crt|cuda|nv)\/|cuda(?:_\w+)?\.h$)/;
const largestFile = 2 ** 24;

/** What compiles read, whatever #if surrounds an #include. Each file is read once. */
export class Survey {
	readonly #files = new Map<string, Surveyed>();
	readonly #included = new Map<Flags, Map<string, Surveyed[]>>();
	readonly #exists = new Map<string, boolean>();

	/** Files that have not changed since an `earlier` survey are not read again. */
	constructor(earlier?: Survey) {
		for (const [file, surveyed] of earlier ? earlier.#files : []) {
			if (versionOf(file) === surveyed.version) this.#files.set(file, surveyed);
		}
	}

	/** Empty while the build has yet to generate the source. */
	filesOf({spelledFile, flags}: CompileCommand): Set<Surveyed> {
		const source = path.resolve(flags.directory, spelledFile);
		if (!isFile(source)) return new Set();
		const first = [source, ...flags.forcedIncludes.filter(isFile)];
		const files = new Set(first.map(file => this.#read(file)));
		const included = this.#included.getOrInsertComputed(flags, () => new Map());
		for (const surveyed of files) {
			const headers = included.getOrInsertComputed(surveyed.file, () =>
				this.#headersOf(surveyed, flags),
			);
			for (const header of headers) files.add(header);
		}
		return files;
	}

	#headersOf({file, includes}: Surveyed, flags: Flags): Surveyed[] {
		const searched = [...flags.spelledDirectories.values()];
		return includes.flatMap(({name, isQuoted, isNext}) => {
			const directories = isQuoted ? [path.dirname(file), ...searched] : searched;
			const candidates = directories.map(directory =>
				path.resolve(flags.directory, directory, name),
			);
			const found = candidates.filter(header =>
				this.#exists.getOrInsertComputed(header, () => isFile(header)),
			);
			return (isNext ? found : found.slice(0, 1)).map(header => this.#read(header));
		});
	}

	#read(file: string): Surveyed {
		return this.#files.getOrInsertComputed(file, () => surveyFile(file));
	}
}

function surveyFile(file: string): Surveyed {
	// Taken first, so that a save during the read shows as a change.
	const stats = statOf(file);
	const canRead = stats !== undefined && stats.size <= largestFile && isReadable(file);
	const raw = canRead ? fs.readFileSync(file, 'latin1') : '';
	const code = blankComments(raw);
	const bare = blankLiterals(code);
	const hazard = canRead ? findHazard(bare) : {offset: 0, reason: 'a file that cannot be read'};
	return {
		file,
		version: versionIn(stats),
		savedAt: stats?.mtimeMs ?? 0,
		text: bare.includes('template') ? {raw, bare} : undefined,
		includes: includesIn(code),
		kernelMacros: findKernelMacros(bare),
		hazard: hazard && {line: raw.slice(0, hazard.offset).split('\n').length, reason: hazard.reason},
		usesModules: /^(?:export\s+)?(?:module|import)\b[^\n=(]*;/m.test(bare),
	};
}

function includesIn(code: string): Surveyed['includes'] {
	const lines = code.matchAll(/^[ \t]*#[ \t]*include(_next)?[ \t]*(["<])([^">\n]+)/gm);
	return Array.from(lines, ([, next, quote, name = '']) => ({
		name: Buffer.from(name, 'latin1').toString(),
		isQuoted: quote === '"',
		isNext: next !== undefined,
	})).filter(({name}) => !runtimeHeader.test(name));
}
