import path from 'node:path';
import {shardingFunction} from '../lists/modulo/cmake-call.ts';
import {moduloFilter} from '../lists/modulo/format.ts';
import {namespaceOf} from '../lists/scanner/declarations.ts';
import type {SourceTree} from '../lists/source-tree.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';

/** What a project shards by modulo with: a CMake function in `module`, and a filter in `header`. */
export type Helper = {
	module: string;
	header: string;
	filterNamespace: string[];
	/** The only namespace that the function can generate code in. */
	generatedNamespace: string;
};

export function findHelper(tree: SourceTree): Helper {
	const find = (name: RegExp, content: RegExp): string | undefined =>
		tree.files.find(file => name.test(file) && content.test(tree.text(file)));
	const module = find(/\.cmake$/, new RegExp(String.raw`function\s*\(\s*${shardingFunction}\b`));
	if (!module) throw missing(shardingFunction);
	const header = find(/\.h(?:pp)?$/, new RegExp(String.raw`using\s+${moduloFilter}\b`));
	if (!header) throw missing(moduloFilter);

	const filter = tree.scan(header).declarations.find(({name}) => name === moduloFilter);
	return {
		module,
		header,
		filterNamespace: namespaceOf(filter?.scopes ?? []),
		generatedNamespace: findGeneratedNamespace(module, tree),
	};
}

const missing = (name: string): UserError =>
	new UserError(
		`This project lacks ${name}, which a converted file needs.`,
		'Leave out --in-place: shard-tui write needs nothing from the project.',
	);

/** From the module itself, and from the templates beside it that it names. */
function findGeneratedNamespace(module: string, tree: SourceTree): string {
	const isTemplate = (file: string): boolean =>
		path.dirname(file) === path.dirname(module) &&
		tree.text(module).includes(`/${path.basename(file)}"`);
	const text = [module, ...tree.files.filter(isTemplate)].map(file => tree.text(file)).join('\n');
	const opened = text.match(/(?<=namespace\s+)[\w:]+(?=\s*\{)/g) ?? [];
	return unique(opened.flatMap(name => name.split('::'))).join('::');
}
