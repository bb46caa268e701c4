import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import {UserError} from '../support/errors.ts';
import {digest, isLink, readTextIfPresent} from '../support/files.ts';
import {statePaths} from './paths.ts';
import {readStored, writeStored} from './stored.ts';

/** Generated files, by their path inside the state directory. */
export type Generated = Map<string, string>;

const manifestFormat = {schema: z.object({files: z.record(z.string(), z.string())})};

function listedFiles(buildPath: string): Record<string, string> {
	try {
		return readStored(statePaths(buildPath).manifest, manifestFormat, '')?.files ?? {};
	} catch {
		// A damaged manifest only means that nothing may be deleted.
		return {};
	}
}

/** Links are refused up front, so that no write or delete can land outside the state directory. */
export function assertOwnDirectory(buildPath: string): void {
	const {directory, sources, declared, history, steps, refusals, cache} = statePaths(buildPath);
	const link = [directory, sources, declared, history, steps, refusals, cache].find(isLink);
	if (link)
		throw new UserError(
			`${link} is a link, and shard-tui writes only inside its own directory.`,
			'Remove the link.',
		);
}

export function pendingChanges(
	buildPath: string,
	generated: Generated,
): {changed: string[]; stale: string[]} {
	const {directory} = statePaths(buildPath);
	return {
		changed: [...generated]
			.filter(([name, text]) => readTextIfPresent(path.join(directory, name)) !== text)
			.map(([name]) => name),
		stale: Object.keys(listedFiles(buildPath)).filter(
			name => !generated.has(name) && /^(?:sources\/|declared\/)?\w[\w.+-]*$/.test(name),
		),
	};
}

export function removeStale(buildPath: string, stale: string[]): void {
	for (const name of stale)
		fs.rmSync(path.join(statePaths(buildPath).directory, name), {force: true});
}

/** `isComplete` replaces the list; otherwise the entries are updated in place. */
export function writeManifest(buildPath: string, generated: Generated, isComplete: boolean): void {
	const hashes = Object.fromEntries(
		Array.from(generated, ([name, text]) => [name, digest(text, 40)]),
	);
	writeStored(statePaths(buildPath).manifest, manifestFormat, {
		files: isComplete ? hashes : {...listedFiles(buildPath), ...hashes},
	});
}

export const asGenerated = (sources: Map<string, string>): Generated =>
	new Map(Array.from(sources, ([name, text]) => [`sources/${name}`, text]));
