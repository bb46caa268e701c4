import path from 'node:path';
import {anyArchitecture} from '../../model/architecture.ts';
import {isFile} from '../../support/files.ts';
import type {SourceTree} from '../source-tree.ts';

/** What the modules beside a table say about its version of rocFFT. */
export type Rules = {
	/** Undefined in versions that have no rows for one architecture. */
	architectures: string[] | undefined;
	/** The shared-memory (LDS) sizes that have a name. */
	ldsSizes: LdsSize[];
};

/** `spelling` is how a row refers to it. */
export type LdsSize = {name: string; spelling: string; bytes: number};

export function readRules(table: string, tree: SourceTree): Rules {
	const readSibling = (name: string): string | undefined => {
		const file = path.join(path.dirname(table), name);
		return isFile(file) ? tree.text(file) : undefined;
	};
	const archModule = readSibling('config_arch.py');
	return {
		architectures: archModule === undefined ? undefined : architecturesIn(archModule),
		ldsSizes: [
			...sizesIn(archModule, name => `lds_config.${name}.value`),
			...sizesIn(readSibling('config_lds.py'), name => `config_lds.${name}`),
		],
	};
}

/** `GFX_90A` and `gfx90a` name one architecture. */
export function parseArchitectureName(name: string): string {
	const plain = name.toLowerCase().replace('_', '');
	return plain === 'gfxgeneric' ? anyArchitecture : plain;
}

const architecturesIn = (text: string): string[] =>
	(text.match(/(?<=^[ \t]+GFX_\w+\s*=\s*['"])\w+/gm) ?? []).map(parseArchitectureName);

const constant = /^[ \t]*(\w+)[ \t]*=[ \t]*(\d+(?:[ \t]*\*[ \t]*\d+)*)[ \t]*(?:#.*)?$/gm;

function sizesIn(text: string | undefined, spell: (name: string) => string): LdsSize[] {
	return [...(text?.matchAll(constant) ?? [])].flatMap(([, name, product]) => {
		if (!name || !product) return [];
		const bytes = product.split('*').reduce((total, factor) => total * Number(factor), 1);
		return {name, spelling: spell(name), bytes};
	});
}
