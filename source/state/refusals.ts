import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type {Skipped} from '../lists/types.ts';
import {digest, isFile, namesIn} from '../support/files.ts';
import {statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

/*
 * A refusal is a source that a build found unsafe to shard. It holds until that source or the file
 * at fault changes. Each has a file of its own, since the checks of several targets run at once.
 */

const format = {
	schema: z.object({
		path: z.string(),
		file: z.string(),
		line: z.number(),
		reason: z.string(),
		content: z.string(),
	}),
};

/** By source. */
export function readRefusals(buildPath: string): Map<string, Skipped> {
	const {refusals: directory} = statePaths(buildPath);
	const refusals = new Map<string, Skipped>();
	for (const name of namesIn(directory).filter(entry => entry.endsWith('.json'))) {
		const fix = 'Delete it; the next build checks that source again.';
		const stored = readStored(path.join(directory, name), format, fix);
		if (!stored) continue;
		const {content, ...refusal} = stored;
		if (content === contentOf(refusal)) refusals.set(refusal.path, refusal);
	}
	return refusals;
}

export function addRefusals(buildPath: string, refusals: Skipped[]): void {
	for (const refusal of refusals) {
		writeStored(fileOf(buildPath, refusal), format, {...refusal, content: contentOf(refusal)});
	}
}

export function removeRefusals(buildPath: string, refusals: Skipped[]): void {
	for (const refusal of refusals) fs.rmSync(fileOf(buildPath, refusal), {force: true});
}

/** Moves the refused sources among those that are left whole. */
export function withoutRefused<Found extends {sources: Array<{path: string}>; skipped: Skipped[]}>(
	found: Found,
	buildPath: string,
): Found {
	const refusals = readRefusals(buildPath);
	return {
		...found,
		sources: found.sources.filter(source => !refusals.has(source.path)),
		skipped: [
			...found.skipped,
			...found.sources.flatMap(source => refusals.get(source.path) ?? []),
		],
	};
}

const fileOf = (buildPath: string, refusal: Skipped): string =>
	path.join(statePaths(buildPath).refusals, `${digest(refusal.path)}.json`);

function contentOf(refusal: Skipped): string {
	const files = [refusal.path, refusal.file];
	return files.map(file => (isFile(file) ? digest(fs.readFileSync(file)) : '')).join();
}
