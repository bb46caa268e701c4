import * as z from 'zod';
import {parseCellArchitecture} from './cell-changes.ts';
import {count, listed, scalar, typed, yesOrNo} from './schema-parts.ts';
import {parseList, parsePrecisions} from './values.ts';

const text = z
	.union([scalar, z.boolean()], 'Expected text, a number, true or false.')
	.transform(String);
const value = z.union(
	[text, z.array(text).transform(items => items.join(', '))],
	'Expected a value or a list of values.',
);
const fields = z.record(z.string(), value);
const axisValue = z.union([fields, text], 'Expected a value, or a map of names to values.');
const axis = z.union([z.array(axisValue), axisValue.transform(one => [one])]);
const oneOrMore = typed(z.union([text, z.array(text)]), names => [names].flat());

const rule = z
	.strictObject({
		key: typed(listed, parseList).describe('The rows that it applies to; by default all.'),
		arch: typed(listed, names => parseList(names).map(parseCellArchitecture)).describe(
			'By default generic.',
		),
		precision: typed(listed, parsePrecisions).describe('By default each.'),
		set: fields.describe("New values for the row's fields."),
		off: yesOrNo,
		shards: count,
		flags: typed(z.union([z.string(), z.array(z.string())]), flags =>
			Array.isArray(flags) ? flags : flags.trim().split(/\s+/),
		),
	})
	.partial();

export const declaredListSchema = z.strictObject({
	target: z.string().regex(/^[\w.+-]+$/, 'Expected the name of a CMake target.'),
	prologue: z.string().default('').describe('Starts every file: includes, and any namespace.'),
	epilogue: z.string().default(''),
	statement: z
		.string()
		.optional()
		.describe('Instantiates one row. ${name} stands for a field. A row may have its own.'),
	declaration: z
		.string()
		.optional()
		.describe('Declares one row in the header; by default the statement after extern.'),
	lookup: z
		.strictObject({type: z.string(), value: z.string()})
		.optional()
		.describe('What the run-time lookup returns for a row.'),
	key: z.string().optional().describe("Names a row; by default its fields' values."),
	defaults: fields.default({}),
	rows: z.array(fields).default([]),
	matrix: z.array(z.record(z.string(), axis)).default([]).describe('A union of products of axes.'),
	exclude: z.array(z.record(z.string(), oneOrMore)).default([]),
	groupBy: typed(listed, parseList).default([]).describe('Fields whose values never share a file.'),
	overrides: z.array(rule).default([]),
});

export type Rule = z.output<typeof rule>;

/** With the lines of the config on which it and its overrides stand. */
export type DeclaredList = z.output<typeof declaredListSchema> & {
	name: string;
	file: string;
	line: number;
	ruleLines: number[];
};
