import path from 'node:path';
import * as z from 'zod';
import {digest, readTextIfPresent, writeToCache} from '../../support/files.ts';

const entrySchema = z.object({
	/** Stands for the text and the command. */
	key: z.string(),
	/** One path on each line, which is read much faster than an array. */
	dependencies: z.string(),
	/** Stands for the state of all the dependencies. */
	versions: z.string(),
	answer: z.unknown().optional(),
	failure: z.object({message: z.string(), missing: z.string().optional()}).optional(),
});

export type Entry = z.infer<typeof entrySchema>;

export const entryFile = (directory: string, name: string): string =>
	path.join(directory, `expansion-${digest(name, 16)}.json`);

/** A damaged entry is worked out again. */
export function readEntry(directory: string, name: string): Entry | undefined {
	try {
		const text = readTextIfPresent(entryFile(directory, name));
		return text === undefined ? undefined : entrySchema.parse(JSON.parse(text));
	} catch {
		return undefined;
	}
}

export const writeEntry = (directory: string, name: string, entry: Entry): void =>
	writeToCache(entryFile(directory, name), JSON.stringify(entry));
