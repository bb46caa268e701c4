import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import type {ReadOptions} from '../lists/file-reader.ts';
import {fromInventory, type Inventory, toInventory} from '../lists/inventory.ts';
import type {RunOptions} from '../lists/preprocessor/preprocessor.ts';
import {readSources, type Sources} from '../lists/sources.ts';
import type {CompileCommand} from '../model/compile.ts';
import {unique} from '../support/collections.ts';
import {digest, versionOf, writeToCache} from '../support/files.ts';
import {isStillSo, type Observation} from '../support/observations.ts';
import {statePaths} from './paths.ts';

/*
 * Reading a large project takes seconds, so what a preview has read is kept for the next one. It
 * serves for as long as every file that the reading looked at, or looked for, is as it was.
 */

type LastReading = {
	observations: Observation[];
	hasOpenChecks: boolean;
	inventory: Inventory;
};

export type Recall = Pick<RunOptions, 'skipsChecks'>;

type Request = Recall & {buildPath: string; files: string[]; options: ReadOptions};

/** Fewer sources than this are read in no time. */
const fewestSources = 200;
const keyLength = 40;

/** As `readSources`, but no shard can be rendered from the result. */
export function recallSources(request: Request): Sources {
	const {buildPath, files, options} = request;
	const file = path.join(statePaths(buildPath).cache, 'last-reading');
	const key = keyOf(request);
	const last = readLast(file, key);
	const isEnough = last && (request.skipsChecks || !last.hasOpenChecks);
	if (isEnough && last.observations.every(isStillSo)) return fromInventory(last.inventory, options);

	const read = readSources(files, options);
	const {preprocessor} = read;
	const isSettled = !preprocessor.hasWork(request) && !preprocessor.hasTransientFailure;
	if (isSettled && read.sources.length >= fewestSources) {
		writeLast(file, key, {
			observations: [...options.tree.observations, ...preprocessor.observations],
			hasOpenChecks: preprocessor.hasWork({}),
			inventory: toInventory(read, options),
		});
	}
	return read;
}

/** Stands for all that decides a reading, apart from the files. That includes this very code. */
function keyOf({files, options}: Request): string {
	const {tree, conventions, commands = [], merged = [], isMultiConfig} = options;
	const program = [import.meta.filename, versionOf(import.meta.filename), process.version];
	const settings = [program, tree.root, conventions, [...merged], isMultiConfig];
	return digest([JSON.stringify(settings), ...files, ...describe(commands)].join('\n'), keyLength);
}

function describe(commands: CompileCommand[]): string[] {
	const allFlags = unique(commands.map(({flags}) => flags));
	const numbers = new Map(allFlags.map((flags, index) => [flags, index]));
	return [
		...allFlags.map(flags => JSON.stringify(flags)),
		...commands.map(
			({file, spelledFile, target, flags}) =>
				`${file} ${spelledFile} ${target} ${numbers.get(flags)}`,
		),
	];
}

/** With this key it was written by this code, so it needs no schema. */
function readLast(file: string, key: string): LastReading | undefined {
	try {
		const bytes = fs.readFileSync(file);
		if (bytes.toString('latin1', 0, keyLength) !== key) return undefined;
		return v8.deserialize(bytes.subarray(keyLength)) as LastReading;
	} catch {
		// Missing or damaged, it is worked out again.
		return undefined;
	}
}

function writeLast(file: string, key: string, reading: LastReading): void {
	writeToCache(file, Buffer.concat([Buffer.from(key), v8.serialize(reading)]));
}
