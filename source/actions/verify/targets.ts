import path from 'node:path';
import type {BuiltSource} from '../../lists/sources.ts';
import type {CompileCommand} from '../../model/compile.ts';
import {readBuildGraph} from '../../project/build-graph.ts';
import {statePaths} from '../../state/paths.ts';
import {byPath} from '../../state/reconcile.ts';
import type {Swap} from '../../state/stored-plan.ts';
import {groupBy} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';

/** The generated files that one target compiles. */
export type ShardedTarget = {
	shards: CompileCommand[];
	standIns: CompileCommand[];
	/** The sources that are in shards today, and not built whole. */
	sharded: Array<{source: BuiltSource; standIn: CompileCommand | undefined}>;
};

type Place = {root: string; buildPath: string; sources: BuiltSource[]};

export function shardedTargets(
	swaps: Swap[],
	commands: CompileCommand[],
	{root, buildPath, sources}: Place,
): ShardedTarget[] {
	const directory = statePaths(buildPath).sources;
	const byFile = new Map(commands.map(command => [command.file, command]));
	const commandOf = (name: string) => byFile.get(path.join(directory, name));
	const known = byPath(sources);

	return [...groupBy(swaps, swap => swap.target).values()].map(own => {
		const swapped = own.flatMap(swap => swap.sources);
		const shardFiles = own.flatMap(swap => swap.shardFiles).filter(({name}) => commandOf(name));
		// A plan from before shard files named their sources has every one of them in shards.
		const held = new Set(
			shardFiles.flatMap(({holds}) => holds ?? swapped.map(({standIn}) => standIn)),
		);
		return {
			shards: shardFiles.flatMap(({name}) => commandOf(name) ?? []),
			standIns: swapped.flatMap(({standIn}) => commandOf(standIn) ?? []),
			sharded: swapped.flatMap(({path: file, standIn, isMerged}) => {
				const source = known.get(path.resolve(root, file));
				const command = commandOf(standIn);
				const isSharded = held.has(standIn) && (isMerged === true || command !== undefined);
				return source && isSharded ? [{source, standIn: command}] : [];
			}),
		};
	});
}

export const compilesOf = ({shards, standIns}: ShardedTarget): CompileCommand[] => [
	...shards,
	...standIns,
];

/** Whether a CMake target is among these of ninja's, or is needed by one. Without any, all are. */
export function chooseTargets(buildPath: string, names: string[]): (target: string) => boolean {
	if (names.length === 0) return () => true;
	const {steps} = readBuildGraph(buildPath, names);
	if (steps.length === 0)
		throw new UserError(
			`The build has no target ${names.join(' or ')}.`,
			'Name a target that ninja builds.',
		);
	const chosen = new Set(steps.map(({target}) => target));
	return target => chosen.has(target);
}
