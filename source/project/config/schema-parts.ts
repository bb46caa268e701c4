import * as z from 'zod';
import {parseBoolean, parseCount} from './values.ts';

/** Applies a parser for values as people type them. Its error becomes the message. */
export const typed = <Input, Output>(schema: z.ZodType<Input>, parse: (value: Input) => Output) =>
	schema.transform((value, context) => {
		try {
			return parse(value);
		} catch (error) {
			context.addIssue((error as Error).message);
			return z.NEVER;
		}
	});

export const scalar = z.union([z.string(), z.number()], 'Expected a number or text.');
export const listed = z.union([scalar, z.array(scalar)], 'Expected a value or a list of values.');
export const count = typed(scalar, parseCount);
export const yesOrNo = typed(
	z.union([z.boolean(), z.string()], 'Expected true or false.'),
	parseBoolean,
);
