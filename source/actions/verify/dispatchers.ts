import fs from 'node:fs';
import path from 'node:path';
import type {BuiltSource} from '../../lists/sources.ts';
import {parseInstanceSymbol, tagOf} from '../../lists/symbols.ts';
import type {CompileCommand} from '../../model/compile.ts';
import type {Instance} from '../../model/instance.ts';
import {demangle, isGenerated, shorten} from '../../objects/names.ts';
import {openObject} from '../../objects/open.ts';
import {compilerInvocation} from '../../project/run-compiler.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {exitCodes, UserError} from '../../support/errors.ts';
import {displayPath} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import {type Problem, problemWith, reading} from './problem.ts';

export type GeneratedSymbol = {name: string; isDefined: boolean};

export type Dispatcher = {
	source: BuiltSource;
	standIn: CompileCommand;
	wanted: Instance[];
	symbols: GeneratedSymbol[];
};

type Context = {root: string; cacheDirectory: string; isStrict: boolean; signal?: AbortSignal};

/**
 * The function that builds one instance, and none of the parts that the optimiser splits off it.
 */
const isAdd = (name: string): boolean => /^_ZN[^.]*?\dshard_tui_\w{6}3addI[^.]*$/.test(name);

const callsOf = ({symbols}: Dispatcher): string[] =>
	symbols.filter(({name, isDefined}) => !isDefined && isAdd(name)).map(({name}) => name);

/** Every function that a dispatcher calls must be in one shard, and a shard must hold no other. */
export async function checkDispatchers(
	dispatchers: Dispatcher[],
	inShards: GeneratedSymbol[],
	context: Context,
): Promise<Problem[]> {
	const copies = groupBy(
		inShards.filter(({name, isDefined}) => isDefined && isAdd(name)),
		({name}) => name,
	);
	const called = new Set(dispatchers.flatMap(callsOf));
	const countOf = (name: string): number => copies.get(name)?.length ?? 0;
	const isSuspect = (name: string): boolean =>
		countOf(name) === 0 || (context.isStrict && countOf(name) > 1);

	const places: Place[] = [];
	for (const dispatcher of dispatchers.filter(one => callsOf(one).some(isSuspect)))
		places.push(...(await findPlaces(dispatcher, context)));
	const placesByKey = groupBy(places, ({key}) => key);

	const suspects = [...called].filter(isSuspect);
	const readable = await demangle(suspects);
	const faults = suspects.flatMap((symbol, index): Problem[] => {
		const name = readable[index] ?? symbol;
		const asking = placesByKey.get(parseInstanceSymbol(name)?.key ?? '') ?? [];
		// Two spellings of one type may lie in two shards; the linker keeps one.
		if (countOf(symbol) > 0 && countOf(symbol) <= asking.length) return [];
		const kind = countOf(symbol) === 0 ? 'missing' : 'doubled';
		const instance = asking[0]?.instance;
		return [instance ? problemWith(kind, instance, context.root) : {kind, name: typeIn(name)}];
	});

	const surplus = context.isStrict ? [...copies.keys()].filter(name => !called.has(name)) : [];
	const silent = dispatchers.filter(dispatcher => callsOf(dispatcher).length === 0);
	return [
		...faults,
		...silent.flatMap(({wanted}) => wanted.map(row => problemWith('missing', row, context.root))),
		...(await demangle(surplus)).map((name): Problem => ({kind: 'unlisted', name: typeIn(name)})),
	];
}

const typeIn = (name: string): string =>
	shorten(name.replace(/^.*?shard_tui_\w+::add<(?:std::tuple<)?/, ''));

/** One place in a list that asks for an instance. `key` holds its type as the compiler sees it. */
type Place = {key: string; instance: Instance | undefined};

async function findPlaces({source, standIn}: Dispatcher, context: Context): Promise<Place[]> {
	const active = source.instances.filter(({isActive}) => isActive);
	const rowsByTag = groupBy(active, ({site}) => tagOf(site));
	const names = await demangle(await unoptimisedNames(source, standIn, context));
	return names.flatMap(name => {
		const symbol = parseInstanceSymbol(name);
		if (symbol?.role !== 'step') return [];
		return [{key: symbol.key, instance: rowsByTag.get(symbol.tag)?.at(-1 - symbol.later)}];
	});
}

/** Without optimisation, a dispatcher keeps a symbol for each place in its lists. */
async function unoptimisedNames(
	source: BuiltSource,
	{file, flags, moduleMap}: CompileCommand,
	{root, cacheDirectory, signal}: Context,
): Promise<string[]> {
	const object = path.join(cacheDirectory, 'dispatcher.o');
	fs.mkdirSync(cacheDirectory, {recursive: true});
	const hostOnly = flags.language === 'c++' ? [] : ['--cuda-host-only'];
	const unoptimised = flags.isNvcc ? ['-Xcompiler=-O0'] : ['-O0', '-fno-lto', ...hostOnly];
	const modules = moduleMap ? [`@${moduleMap}`] : [];
	const extra = [...modules, ...unoptimised, '-w', '-c', file, '-o', object];
	const {tool, arguments: words, ...place} = compilerInvocation(flags, extra);
	const {failed, all} = await run(tool, words, {...place, cancelSignal: signal});
	if (failed) {
		throw new UserError(
			`${displayPath(root, source.path)} does not compile:\n${lastLines(all)}`,
			'Fix it, then build again.',
			exitCodes.failed,
		);
	}

	const {symbols} = await reading(object, () => openObject(object, {flags, cacheDirectory}));
	fs.rmSync(object);
	return unique(symbols.map(({name}) => name).filter(isGenerated));
}
