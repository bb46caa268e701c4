import path from 'node:path';
import {
	type CostModel,
	concurrency,
	emptyShardName,
	passWeight,
	standInName,
} from '../cost/model.ts';
import type {Estimate} from '../cost/types.ts';
import {type BuiltSource, piecesWithCommands} from '../lists/sources.ts';
import type {CompileCommand, Flags, Toolchain} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {cached, groupBy, unique} from '../support/collections.ts';
import {digest, displayPath} from '../support/files.ts';
import {shardJob} from './jobs.ts';
import type {Family, Group, Item, Job, List, Target, Workload} from './types.ts';

export type WorkloadInput = {
	root: string;
	sources: BuiltSource[];
	commands: CompileCommand[];
	dropped: ReadonlySet<string>;
	model: CostModel;
	toolchainOf(flags: Flags | undefined, file: string): Toolchain;
};

/** Prices every instance and compile of a selection. */
export function buildWorkload(input: WorkloadInput): Workload {
	const {root, sources, commands} = input;
	const flagKeys = new Map<Flags | undefined, string>();
	// On a bare source tree, a directory stands for a target.
	const targetOf = (source: BuiltSource): string =>
		source.commands[0]?.target ?? path.dirname(displayPath(root, source.path));
	const swapOf = (source: BuiltSource): string => {
		const [command] = source.commands;
		const flags = cached(flagKeys, command?.flags, () => digest(command?.flags.text ?? ''));
		return `${targetOf(source)} ${flags} ${path.extname(command?.file ?? '')}`;
	};
	const listName = listNamer(sources);
	const families = Array.from(
		groupBy(sources, source => `${swapOf(source)} ${source.prologue}`),
		([key, members]) =>
			buildFamily(
				{key, target: targetOf(members[0]!), swap: swapOf(members[0]!)},
				members,
				listName,
				input,
			),
	);

	const commandOrder = new Map(commands.map((command, index) => [command.output, index]));
	const owned = new Set(sources.flatMap(source => source.commands));
	const others = commands
		.filter(command => !owned.has(command))
		.map(command => ({
			...fileJob('other', displayPath(root, command.file), command, command.target, input),
			output: command.output,
		}));
	const position = new Map<Job, number>();
	for (const job of [...others, ...families.flatMap(family => family.whole)])
		position.set(job, commandOrder.get(job.output ?? '') ?? 0);

	const [familiesOf, othersOf] = [
		groupBy(families, family => family.target),
		groupBy(others, job => job.target),
	];
	const targets = unique([...commands.map(command => command.target), ...familiesOf.keys()]).map(
		(name): Target => ({
			name,
			families: familiesOf.get(name) ?? [],
			others: othersOf.get(name) ?? [],
		}),
	);
	const lists = Array.from(
		groupBy(
			families.flatMap(family => family.items),
			item => item.list,
		),
		([name, items]): List => ({
			name,
			file: items[0]!.instance.file,
			items,
			sources: unique(items.map(item => item.source)),
		}),
	);
	return {targets, families, lists, position};
}

/** A list's own name, with as much of its path as tells it from its namesakes. */
function listNamer(sources: BuiltSource[]): (instance: Instance) => string {
	const files = new Map<string, Set<string>>();
	for (const source of sources)
		for (const {list, file} of source.instances) cached(files, list, () => new Set()).add(file);
	const bySite = new Map<string, string>();
	return ({list, file, site}) =>
		cached(bySite, site, () => {
			const others = [...files.get(list)!].filter(other => other !== file);
			if (others.length === 0) return list;
			const parts = file.split('/');
			const tails = parts.map((_, index) => parts.slice(-index - 1).join('/'));
			return `${tails.find(tail => !others.some(other => other.endsWith(`/${tail}`)))}:${list}`;
		});
}

function scaler(toolchain: Toolchain, hostShare?: number) {
	const {wall, memory} = concurrency(toolchain, hostShare);
	const time = passWeight(toolchain, hostShare) * wall;
	return {
		cores: 1 / wall,
		scale: ({seconds, bytes, basis}: Estimate): Estimate => ({
			seconds: seconds * time,
			bytes: bytes * memory,
			basis,
		}),
	};
}

function fileJob(
	kind: Job['kind'],
	name: string,
	command: Pick<CompileCommand, 'file'> & Partial<CompileCommand>,
	target: string,
	input: WorkloadInput,
): Job {
	const toolchain = input.toolchainOf(command.flags, command.file);
	const {cores, scale} = scaler(toolchain);
	const costName =
		kind === 'stand-in' ? standInName(name) : kind === 'spare' ? emptyShardName : name;
	const load = scale(input.model.file(costName, toolchain));
	return {
		...load,
		kind,
		name,
		target,
		cpuSeconds: load.seconds * cores,
		setupSeconds: 0,
		items: [],
	};
}

function buildFamily(
	identity: Pick<Family, 'key' | 'target' | 'swap'>,
	sources: BuiltSource[],
	listName: (instance: Instance) => string,
	input: WorkloadInput,
): Family {
	const {model, dropped, root} = input;
	const first = sources[0]!;
	const command = first.commands[0] ?? {file: first.path, flags: undefined};
	const toolchain = input.toolchainOf(command.flags, command.file);
	const {cores, scale} = scaler(toolchain, model.hostShare(first, toolchain));
	const sites = model.siteFactors(first, toolchain);
	const rows = new Map<string, {group: Group; each: Estimate}>();
	const priced = new Map<string, Item>();
	const itemOf = (instance: Instance, source: BuiltSource): Item =>
		cached(priced, instance.id, () => {
			const {group, each} = cached(rows, instance.group, () => ({
				group: {...scale(model.row('group', instance, first, toolchain)), key: instance.group},
				each: scale(model.row('instance', instance, first, toolchain)),
			}));
			const [time, memory] = sites[instance.site] ?? [1, 1];
			return {
				seconds: each.seconds * time,
				bytes: each.bytes * memory,
				instance,
				source,
				group,
				list: listName(instance),
			};
		});

	const spare = fileJob('spare', 'spare shard', command, identity.target, input);
	const family: Family = {
		...identity,
		setup: scale(model.setup(first, toolchain)),
		cores,
		sources,
		items: [],
		inactive: [],
		hasDropped: false,
		whole: [],
		standIns: [],
		spare,
	};
	for (const source of sources) {
		const name = displayPath(root, source.path);
		for (const [index, piece] of piecesWithCommands(source).entries()) {
			const items = unique(
				piece.instances
					.filter(instance => instance.isActive)
					.map(instance => itemOf(instance, source)),
			);
			family.whole.push({
				...shardJob(family, items),
				kind: 'whole',
				source,
				name: source.pieces ? `${name} #${index}` : name,
				output: piece.command?.output,
			});
		}
		// A stand-in that calls into no shard is an empty file.
		family.standIns.push(
			source.format.standIn === 'dispatcher'
				? fileJob('stand-in', name, command, identity.target, input)
				: {...spare, kind: 'stand-in', name},
		);
		for (const instance of source.instances) {
			if (dropped.has(instance.id)) family.hasDropped = true;
			else if (!instance.isActive) family.inactive.push(instance);
		}
	}
	family.items = [...priced.values()].filter(item => !dropped.has(item.instance.id));
	return family;
}
