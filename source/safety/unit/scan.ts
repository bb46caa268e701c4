import path from 'node:path';
import pMap from 'p-map';
import * as z from 'zod';
import type {CompileCommand} from '../../model/compile.ts';
import {unique, uniqueBy} from '../../support/collections.ts';
import {digest, readTextIfPresent, versionOf, writeIfChanged} from '../../support/files.ts';
import type {CheckedObject} from '../types.ts';
import {readUnitFacts, type UnitFacts, unitFacts} from './facts.ts';
import {type OwnText, readOwnText} from './own-text.ts';
import {allPasses, preprocess} from './preprocess.ts';

export type ScanOptions = {cacheDirectory: string; jobs: number; signal?: AbortSignal};

/**
 * Only a variable that a shard reaches can get more copies, and the shards of a family share their
 * declarations. So where the first shard shows that none of them does, the other objects need no
 * look.
 */
export async function scanFamily(
	family: CheckedObject[],
	options: ScanOptions,
): Promise<Map<CheckedObject, UnitFacts>> {
	const shards = family.filter(({role}) => role === 'shard');
	const [sample] = shards;
	if (!sample) return new Map();
	const first = await scanUnit(sample.command, options);
	const isSettled =
		first.facts.variables.length === 0 ||
		shards.every(({command}) => reachesNothing(readOwnText(command.file), first));
	const others = await pMap(
		isSettled ? [] : family.filter(object => object !== sample),
		async object => [object, (await scanUnit(object.command, options)).facts] as const,
		{concurrency: options.jobs},
	);
	return new Map([[sample, first.facts], ...others]);
}

const scan = z.object({
	version: z.literal(2),
	/** The files that were included, and their versions. */
	inputs: z.array(z.string()),
	stamp: z.string(),
	/** The digest of the file's own text, and the macros that it did not use. */
	text: z.string(),
	unusedMacros: z.array(z.string()),
	facts: unitFacts,
});

type Scan = z.infer<typeof scan>;

const stampOf = (files: string[]): string => digest(files.map(versionOf).join());

async function scanUnit(command: CompileCommand, options: ScanOptions): Promise<Scan> {
	const own = readOwnText(command.file);
	const fileFor = (key: string): string =>
		path.join(options.cacheDirectory, 'units', `${digest(`${command.flags.text} ${key}`)}.json`);
	const ofFile = fileFor(command.file);
	const ofHeaders = fileFor(`${path.dirname(command.file)} ${own.directives}`);

	const similar = readScan(ofHeaders);
	if (similar && addsNothing(own, similar)) return similar;
	const earlier = readScan(ofFile);
	if (earlier?.text === own.digest) return earlier;

	const fresh = await runScan(command, own, options);
	writeIfChanged(addsNothing(own, fresh) ? ofHeaders : ofFile, JSON.stringify(fresh));
	return fresh;
}

/**
 * Whether a file with the same directives as the scanned one surely neither declares nor reaches a
 * variable.
 */
const addsNothing = (own: OwnText, other: Scan): boolean =>
	!own.mayDeclareState && reachesNothing(own, other);

function reachesNothing({identifiers}: OwnText, {facts, unusedMacros}: Scan): boolean {
	const isNamed = (name: string): boolean => identifiers.has(name);
	const isUnreached = facts.variables.every(
		({isReached, leads}) => !isReached && !leads.some(isNamed),
	);
	return isUnreached && !unusedMacros.some(isNamed);
}

async function runScan(command: CompileCommand, own: OwnText, options: ScanOptions): Promise<Scan> {
	const passes = await pMap(
		allPasses(command),
		async pass => {
			const text = await preprocess(command, pass, options.signal);
			return {...readUnitFacts(text, pass !== 'host'), files: text.files, macros: text.macros};
		},
		{concurrency: options.jobs},
	);
	// A #line directive names files that were not read.
	const isIncluded = (file: string): boolean => file !== command.file && !own.copied.has(file);
	const inputs = unique(passes.flatMap(({files}) => files)).filter(isIncluded);
	const macros = unique(passes.flatMap(pass => pass.macros));
	const variables = passes.flatMap(pass => pass.variables);
	return {
		version: 2,
		inputs,
		stamp: stampOf(inputs),
		text: own.digest,
		unusedMacros: macros.filter(name => !own.identifiers.has(name)),
		facts: {
			variables: uniqueBy(variables, variable => JSON.stringify(variable)),
			constants: unique(passes.flatMap(({constants}) => constants)),
		},
	};
}

function readScan(file: string): Scan | undefined {
	try {
		const stored = scan.parse(JSON.parse(readTextIfPresent(file) ?? ''));
		return stored.stamp === stampOf(stored.inputs) ? stored : undefined;
	} catch {
		// A missing or damaged entry is worked out again.
		return undefined;
	}
}
