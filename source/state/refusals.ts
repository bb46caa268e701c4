import fs from 'node:fs';
import * as z from 'zod';
import type {Skipped} from '../lists/types.ts';
import {digest, isFile} from '../support/files.ts';
import {statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

/* A refusal is a source that a build found unsafe to shard. It holds until that source or the file at fault changes. */

const refusal = z.object({
	path: z.string(),
	file: z.string(),
	line: z.number(),
	reason: z.string(),
	content: z.string(),
});
const format = {schema: z.object({refusals: z.array(refusal)})};

function contentOf({path, file}: Skipped): string {
	return [path, file].map(name => (isFile(name) ? digest(fs.readFileSync(name)) : '')).join();
}

/** By source. */
export function readRefusals(buildPath: string): Map<string, Skipped> {
	const stored = readStored(
		statePaths(buildPath).refusals,
		format,
		'Delete it; the next build checks again.',
	);
	const standing = stored?.refusals.filter(entry => entry.content === contentOf(entry)) ?? [];
	return new Map(standing.map(({content: _, ...entry}) => [entry.path, entry]));
}

export function addRefusals(buildPath: string, added: Skipped[]): void {
	const all = readRefusals(buildPath);
	for (const entry of added) all.set(entry.path, entry);
	const refusals = Array.from(all.values(), entry => ({...entry, content: contentOf(entry)}));
	writeStored(statePaths(buildPath).refusals, format, {refusals});
}

/** Moves the refused sources among those that are left whole. */
export function withoutRefused<Found extends {sources: Array<{path: string}>; skipped: Skipped[]}>(
	found: Found,
	buildPath: string,
): Found {
	const refusals = readRefusals(buildPath);
	return {
		...found,
		sources: found.sources.filter(({path}) => !refusals.has(path)),
		skipped: [...found.skipped, ...found.sources.flatMap(({path}) => refusals.get(path) ?? [])],
	};
}
