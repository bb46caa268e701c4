import type {Instance} from '../../model/instance.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {digest} from '../../support/files.ts';
import {generatedBanner, shardText} from '../relocate.ts';
import {compact} from '../scanner/code.ts';
import type {Format, Source} from '../types.ts';
import {unitPrologue} from './renderer.ts';
import type {Unit} from './units.ts';

const declaredFormat: Format = {
	name: 'declared',
	standIn: 'remainder',
	canDropInstances: false,
	hasEvenCosts: false,
};

/** A unit as the planner sees it. `path` is the generated file that holds all of it, and is swapped like any other. */
export function declaredSource(
	list: DeclaredList,
	{label, statements, shards}: Unit,
	path: string,
): Source {
	const site = digest(label, 10);
	const blocks = new Map<Instance, string>();
	for (const [index, statement] of statements.entries()) {
		const [group, text] = [digest(statement), compact(statement)];
		const kernel = /(\w+) ?<[^>]/.exec(text)?.[1] ?? list.name;
		blocks.set(
			{
				id: site + group,
				group,
				site,
				kernel,
				list: label,
				text,
				context: '',
				file: list.file,
				line: list.line,
				index,
				isActive: true,
			},
			statement,
		);
	}
	return {
		path,
		format: declaredFormat,
		instances: [...blocks.keys()],
		prologue: digest(`${label} ${list.prologue}`),
		shards,
		renderStandIn: () => `${generatedBanner}\n`,
		renderShard: parts =>
			shardText(unitPrologue(list), [
				...parts.flatMap(part => part.instances.map(instance => blocks.get(instance)!)),
				list.epilogue.trim(),
			]),
	};
}
