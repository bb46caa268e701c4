import type {GenericRule} from '../model/choices.ts';
import type {Instance} from '../model/instance.ts';
import {FileReader, type ReadOptions} from './file-reader.ts';
import {formats, leftoverFormats} from './formats.ts';
import type {BuiltSource, Sources} from './sources.ts';
import type {GenericChoice, Source} from './types.ts';

/** What only some sources can tell, and only from their text. */
const details = ['findGeneric', 'spellOut', 'parameterNamesOf'] as const;

type SourceInventory = Pick<Source, 'path' | 'prologue' | 'shards' | 'standInHasCode'> & {
	format: string;
	details: Array<(typeof details)[number]>;
	instances: Instance[];
	/** Positions among its instances, and among the commands of the reading. */
	pieces?: number[][];
	commands: number[];
};

/** A reading as plain data: all that a plan needs, without the text that shards are made of. */
export type Inventory = Pick<Sources, 'skipped' | 'unbuilt' | 'splitFrom'> & {
	sources: SourceInventory[];
};

export function toInventory(read: Sources, {commands = []}: ReadOptions): Inventory {
	const {sources, skipped, unbuilt, splitFrom} = read;
	const positionsOfCommands = positionFinder(commands);
	const inventoryOf = (source: BuiltSource): SourceInventory => {
		const {path, prologue, shards, standInHasCode, instances} = source;
		return {
			path,
			prologue,
			shards,
			standInHasCode,
			format: source.format.name,
			details: details.filter(name => name in source),
			instances,
			pieces: source.pieces?.map(positionFinder(instances)),
			commands: positionsOfCommands(source.commands),
		};
	};
	return {sources: sources.map(inventoryOf), skipped, unbuilt, splitFrom};
}

function positionFinder<Value>(all: Value[]): (some: Value[]) => number[] {
	const positions = new Map(all.map((value, index) => [value, index]));
	return some => some.flatMap(value => positions.get(value) ?? []);
}

const valuesAt = <Value>(all: Value[], positions: number[]): Value[] =>
	positions.flatMap(position => all[position] ?? []);

/** Sources for planning. One that is asked for a detail reads its file then. */
export function fromInventory(inventory: Inventory, options: ReadOptions): Sources {
	const {commands = [], preprocessor} = options;
	const formatsByName = new Map([...formats, ...leftoverFormats].map(one => [one.name, one]));
	const read = lateReader(options);

	const sources = inventory.sources.flatMap((source): BuiltSource[] => {
		const {path, prologue, shards, standInHasCode, instances} = source;
		const format = formatsByName.get(source.format);
		if (!format) return [];
		const late: Pick<Source, (typeof details)[number]> = {
			findGeneric: rule => findGenericAmong(instances, read(path), rule),
			spellOut: instance => read(path)?.spellOut?.(instance) ?? instance.text,
			parameterNamesOf: instance => read(path)?.parameterNamesOf?.(instance) ?? [],
		};
		return [
			{
				path,
				prologue,
				shards,
				standInHasCode,
				format,
				instances,
				pieces: source.pieces?.map(positions => valuesAt(instances, positions)),
				commands: valuesAt(commands, source.commands),
				renderStandIn: refuseToRender,
				renderShard: refuseToRender,
				...Object.fromEntries(source.details.map(name => [name, late[name]])),
			},
		];
	});
	return {...inventory, sources, pending: [], preprocessor};
}

function lateReader(options: ReadOptions): (file: string) => Source | undefined {
	const sources = new Map<string, Source | undefined>();
	let reader: FileReader | undefined;
	return file =>
		sources.getOrInsertComputed(file, () => {
			reader ??= new FileReader(options);
			return reader.readAll([file])[0]?.source;
		});
}

/** Callers compare instances by identity, so those of the late reading give way to their twins. */
function findGenericAmong(
	own: Instance[],
	late: Source | undefined,
	rule: GenericRule,
): GenericChoice[] {
	const twins = new Map(late?.instances.map((instance, index) => [instance, own[index]]));
	const twinOf = (instance?: Instance): Instance | undefined => instance && twins.get(instance);
	return (late?.findGeneric?.(rule) ?? []).map(({instances, generic, nearest}) => ({
		instances: instances.flatMap(instance => twinOf(instance) ?? []),
		generic: twinOf(generic),
		nearest: twinOf(nearest),
	}));
}

function refuseToRender(): never {
	throw new TypeError('Shards are made from a fresh reading, and never from an inventory.');
}
