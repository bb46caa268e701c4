import path from 'node:path';
import * as z from 'zod';
import {statePaths} from '../../state/paths.ts';
import {readStored, writeStored} from '../../state/stored.ts';
import {versionOf} from '../../support/files.ts';

/** The version of each source whose lean compile failed where its plain one did not. */
const format = {schema: z.object({sources: z.record(z.string(), z.string())})};

const fileIn = (buildPath: string): string =>
	path.join(statePaths(buildPath).cache, 'plain-host-pass.json');

/** A source gets another try once it has been edited. */
export function readLeanRefusals(buildPath: string): Set<string> {
	const {sources = {}} = readStored(fileIn(buildPath), format, 'Delete it.') ?? {};
	return new Set(Object.keys(sources).filter(file => sources[file] === versionOf(file)));
}

export function addLeanRefusals(buildPath: string, added: string[]): void {
	const files = [...readLeanRefusals(buildPath), ...added];
	const sources = Object.fromEntries(files.map(file => [file, versionOf(file)]));
	writeStored(fileIn(buildPath), format, {sources});
}
