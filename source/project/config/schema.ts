import * as z from 'zod';
import {strategies} from '../../model/choices.ts';
import {parseCellChange} from './cell-changes.ts';
import {declaredListSchema} from './declared-schema.ts';
import {count, listed, scalar, typed} from './schema-parts.ts';
import {parseArchitectures, parseList, parsePrecisions, parseSize} from './values.ts';

const globs = typed(
	z.union([z.string(), z.array(z.string())], 'Expected text or a list of text.'),
	value => [value].flat(),
);
const pattern = typed(z.string(), value => new RegExp(value).source);
const cppNames = typed(listed, value => {
	const names = parseList(value);
	const bad = names.find(name => !/^\w+(?:::\w+)*$/.test(name));
	if (bad) throw new RangeError(`Expected a C++ name, got ${bad}.`);
	return names;
});
const cacheVariable = z.string().regex(/^\w+$/, 'Expected the name of a CMake cache variable.');

export const configSchema = z
	.strictObject({
		$schema: z.string(),
		version: z.literal(1, 'This file is for a newer shard-tui; upgrade it.'),
		description: z.string().describe('Shown in the preset picker.'),
		extends: typed(listed, parseList).describe('Presets to start from; later ones win.'),
		detect: globs.describe('A preset applies by itself to a checkout that has one of these files.'),
		registrars: cppNames.describe('Functions that append each element of a list, in order.'),
		listTypes: cppNames.describe('Templates that hold a list of types.'),
		generic: z
			.strictObject({comment: pattern, widths: pattern, ignoredWidths: pattern})
			.partial()
			.describe('Regular expressions that find the row that supports every problem.'),
		switches: z
			.strictObject({
				arch: z
					.array(cacheVariable)
					.describe('The first of these cache variables that is set takes the architectures.'),
				precisionList: z
					.strictObject({variable: cacheVariable, names: z.record(z.string(), z.string())})
					.describe('A cache variable that lists precisions, and its name for each.'),
				precisionFlags: z
					.record(z.string(), cacheVariable)
					.describe('An ON/OFF cache variable for each precision.'),
			})
			.partial(),
		only: globs.describe('The source files to work on.'),
		jobs: count,
		memory: typed(scalar, parseSize).describe('The memory budget, such as 64G.'),
		strategy: typed(z.string(), value => {
			const strategy = strategies.find(name => name === value.trim().toLowerCase());
			if (!strategy) throw new RangeError(`Expected ${strategies.join(', ')}, got ${value}.`);
			return strategy;
		}).describe(strategies.join(', ')),
		shards: count.describe('The total under balanced, and the count per file under modulo.'),
		listShards: z.record(z.string(), count).describe('A fixed count for each list named.'),
		arch: typed(listed, parseArchitectures),
		precision: typed(listed, parsePrecisions),
		genericOnly: typed(z.union([z.boolean(), z.string(), z.array(z.string())]), value =>
			value === true ? ['*'] : value === false ? [] : parseList(value),
		).describe('True, or the lists, targets or precisions to reduce to one instance per call.'),
		set: typed(globs, changes => changes.map(change => parseCellChange(change).text)).describe(
			'Changes to cells of the options grid, as --set spells them.',
		),
		lists: z
			.record(z.string().regex(/^[A-Za-z]\w*$/, 'Expected a C++ name.'), declaredListSchema)
			.describe('Lists for shard-tui to generate. Only in the config, not in a preset.'),
		costs: z
			.string()
			.describe('A costs file that the team commits, relative to the source directory.'),
	})
	.partial();

export type Config = z.output<typeof configSchema>;
