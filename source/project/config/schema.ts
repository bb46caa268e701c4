import * as z from 'zod';
import {strategies} from '../../model/choices.ts';
import {parseCellChange} from './cell-changes.ts';
import {declaredListSchema} from './declared-schema.ts';
import {count, listed, scalar, typed, yesOrNo} from './schema-parts.ts';
import {
	asBoolean,
	type Listed,
	parseArchitectures,
	parseList,
	parsePrecisions,
	parseSize,
	parseStrategy,
} from './values.ts';

const texts = z.union([z.string(), z.array(z.string())], 'Expected text or a list of text.');
const globs = typed(texts, value => [value].flat());
const pattern = typed(z.string(), value => new RegExp(value).source);
const cppNames = typed(listed, parseCppNames);
const cacheVariable = z.string().regex(/^\w+$/, 'Expected the name of a CMake cache variable.');

const switches = z.strictObject({
	arch: typed(z.union([cacheVariable, z.array(cacheVariable)]), names => [names].flat()).describe(
		'The first of these cache variables that is set takes the architectures.',
	),
	precisionList: z
		.strictObject({variable: cacheVariable, names: byPrecision(z.string())})
		.describe('A cache variable that lists precisions, and its name for each.'),
	precisionFlags: byPrecision(cacheVariable).describe(
		'An ON/OFF cache variable for each precision.',
	),
});

/** The options that are also flags. */
const choices = {
	only: globs.describe('The source files to work on.'),
	jobs: count,
	memory: typed(scalar, parseSize).describe('The memory budget, such as 64G.'),
	strategy: typed(z.string(), parseStrategy).describe(strategies.join(', ')),
	shards: count.describe('The total under balanced, and the count per file under modulo.'),
	listShards: z.record(z.string(), count).describe('A fixed count for each list named.'),
	arch: typed(listed, parseArchitectures),
	precision: typed(listed, parsePrecisions),
	genericOnly: typed(z.union([z.boolean(), texts]), parseGenericOnly).describe(
		'True, or the lists, targets or precisions to reduce to one instance per call.',
	),
	keepNearest: yesOrNo.describe('Under genericOnly, keep the nearest row where none is generic.'),
	lean: yesOrNo.describe('False turns the lean host pass off.'),
	set: typed(globs, changes => changes.map(change => parseCellChange(change).text)).describe(
		'Changes to cells of the options grid, as --set spells them.',
	),
};

export const choiceNames = Object.keys(choices);

export const configSchema = z
	.strictObject({
		$schema: z.string(),
		version: typed(scalar, parseVersion).describe('The format of this file: 1.'),
		description: z.string().describe('Shown in the preset picker.'),
		extends: typed(listed, parseList).describe('Presets to start from; later ones win.'),
		detect: globs.describe('A preset applies by itself to a checkout that has one of these files.'),
		registrars: cppNames.describe('Functions that append each element of a list, in order.'),
		listTypes: cppNames.describe('Templates that hold a list of types.'),
		generic: z
			.strictObject({comment: pattern, widths: pattern, ignoredWidths: pattern})
			.partial()
			.describe('Regular expressions that find the row that supports every problem.'),
		switches: switches.partial(),
		...choices,
		lists: z
			.record(z.string().regex(/^[A-Za-z]\w*$/, 'Expected a C++ name.'), declaredListSchema)
			.describe('Lists for shard-tui to generate. Only in the config, not in a preset.'),
		costs: z
			.string()
			.describe('A costs file that the team commits, relative to the source directory.'),
	})
	.partial();

export type Config = z.output<typeof configSchema>;

function parseVersion(value: string | number): number {
	const version = Number(value);
	if (version === 1) return version;
	if (Number.isInteger(version) && version > 1)
		throw new RangeError('This file is for a newer shard-tui; upgrade it.');
	throw new RangeError(`Expected 1, the version of the config format, got ${value}.`);
}

function parseCppNames(value: Listed): string[] {
	const names = parseList(value);
	const bad = names.find(name => !/^\w+(?:::\w+)*$/.test(name));
	if (bad) throw new RangeError(`Expected a C++ name, got ${bad}.`);
	return names;
}

function parseGenericOnly(value: boolean | string | string[]): string[] {
	const isForAll = Array.isArray(value) ? undefined : asBoolean(value);
	if (isForAll === undefined) return parseList([value].flat().map(String));
	return isForAll ? ['*'] : [];
}

/** A map whose keys are precisions, in any of their spellings. */
function byPrecision(value: z.ZodString) {
	return typed(z.record(z.string(), value), entries => {
		const pairs = Object.entries(entries).flatMap(([name, text]) =>
			parsePrecisions(name).map(precision => [precision, text] as const),
		);
		return Object.fromEntries(pairs);
	});
}
