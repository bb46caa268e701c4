import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {digest, writeIfChanged} from '../../support/files.ts';

/** `render` is given the path under which the compiler will find the real file. */
export type Replacement = {file: string; savedAt: number; render: (original: string) => Buffer};

/**
 * Serves clang's host pass other text for some files, under their own names, so that `__FILE__` and
 * depfiles stay as they were. Clang reads the map anew for each compile.
 */
export class VirtualFiles {
	readonly #directory: string;
	readonly #map: string;
	readonly #isTemporary: boolean;

	/** Clang hashes its options into each object's id, so a path that lasts is preferred. */
	constructor(preferred: string) {
		this.#isTemporary = !isPlainPath(preferred);
		const temporary = isPlainPath(os.tmpdir()) ? os.tmpdir() : '/tmp';
		this.#directory = this.#isTemporary
			? fs.mkdtempSync(path.join(temporary, 'shard-tui-lean-'))
			: preferred;
		this.#map = path.join(this.#directory, 'files.json');
		this.serve([]);
	}

	/** For clang's command line. The warnings are of functions that only kernels call. */
	get options(): string[] {
		const forHost = [
			`-ivfsoverlay${this.#map}`,
			'-Wno-unneeded-internal-declaration',
			'-Wno-unneeded-member-function',
		];
		return [
			'--start-no-unused-arguments',
			...forHost.flatMap(option => ['-Xarch_host', option]),
			'--end-no-unused-arguments',
		];
	}

	serve(replacements: Replacement[]): void {
		const entry = (name: string, contents: string) => ({
			type: 'file',
			name,
			'external-contents': contents,
		});
		const roots = replacements.flatMap(({file, savedAt, render}) => {
			const original = path.join(this.#directory, 'originals', digest(file));
			const content = render(original);
			// Named by content, since a compile may be reading an earlier copy.
			const copy = path.join(this.#directory, 'copies', digest(content, 20));
			writeIfChanged(copy, content);
			fs.utimesSync(copy, new Date(savedAt), new Date(Math.floor(savedAt)));
			return [entry(file, copy), entry(original, file)];
		});
		writeIfChanged(this.#map, JSON.stringify({version: 0, 'use-external-names': false, roots}));
	}

	close(): void {
		this.serve([]);
		const unneeded = this.#isTemporary ? this.#directory : path.join(this.#directory, 'copies');
		fs.rmSync(unneeded, {recursive: true, force: true});
	}
}

/** Clang splits the options in its environment at spaces, and a pragma's path has no escapes. */
const isPlainPath = (directory: string): boolean => !/[\s"\\]/.test(directory);
