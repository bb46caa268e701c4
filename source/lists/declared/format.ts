import type {Instance} from '../../model/instance.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {digest, displayPath} from '../../support/files.ts';
import {generatedBanner, shardText} from '../relocate.ts';
import {compact} from '../scanner/code.ts';
import {instanceMarker} from '../symbols.ts';
import type {Entry, Table} from '../tables.ts';
import type {Format, Source} from '../types.ts';
import {unitPrologue} from './renderer.ts';
import type {Unit} from './units.ts';
import type {Variant} from './variants.ts';

const declaredFormat: Format = {
	name: 'declared',
	standIn: 'remainder',
	canDropInstances: false,
	hasEvenCosts: false,
};

/** `path` is the generated file that holds all of the unit. It is swapped like any other source. */
export function declaredSource(list: DeclaredList, unit: Unit, path: string): Source {
	const {label, statements, shards} = unit;
	const site = digest(label, 10);
	const instances = statements.map((statement, index): Instance => {
		const group = digest(statement);
		const text = compact(statement);
		return {
			id: site + group,
			group,
			site,
			kernel: /(\w+) ?<[^>]/.exec(text)?.[1] ?? list.name,
			list: label,
			text,
			context: '',
			file: list.file,
			line: list.line,
			index,
			isActive: true,
		};
	});
	const blockOf = ({id, index}: Instance): string => `${statements[index]}\n${instanceMarker(id)}`;
	return {
		path,
		format: declaredFormat,
		instances,
		// No other unit has this prologue, so every part of a shard is of this one.
		prologue: digest(`${label} ${list.prologue}`),
		shards,
		renderStandIn: () => `${generatedBanner}\n`,
		renderShard(parts) {
			const blocks = parts.flatMap(part => part.instances.map(blockOf));
			return shardText(unitPrologue(list), [...blocks, list.epilogue.trim()]);
		},
	};
}

/** The list as the options grid shows it. */
export const declaredTable = (list: DeclaredList, variants: Variant[], root: string): Table => ({
	name: list.name,
	path: list.file,
	format: declaredFormat.name,
	hasOwnCells: true,
	isBuiltByProject: false,
	isEditedInPlace: false,
	rows: variants.length,
	entries: variants.map(variant => entryOf(variant, root)),
});

function entryOf(variant: Variant, root: string): Entry {
	const {key, arch, precision, isOn, shards, flags, place} = variant;
	const {arch: _arch, precision: _precision, statement: _statement, ...parameters} = variant.fields;
	if (shards) parameters['shards'] = String(shards);
	if (flags.length > 0) parameters['flags'] = flags.join(' ');
	return {key, arch, precision, count: Number(isOn), parameters, place: displayPath(root, place)};
}
