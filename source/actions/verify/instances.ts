import path from 'node:path';
import pMap from 'p-map';
import type {CompileCommand} from '../../model/compile.ts';
import type {Instance} from '../../model/instance.ts';
import type {ElfSymbol} from '../../objects/elf.ts';
import {isGenerated} from '../../objects/names.ts';
import {openObject} from '../../objects/open.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import type {Swap} from '../../state/stored-plan.ts';
import {groupBy, sum} from '../../support/collections.ts';
import {isFile} from '../../support/files.ts';
import type {Planning} from '../../workspace/planning.ts';
import {checkDispatchers, type GeneratedSymbol} from './dispatchers.ts';
import {type Problem, problemWith, reading} from './problem.ts';
import {compilesOf, type ShardedTarget, shardedTargets} from './targets.ts';

export type Verdict = {instances: number; problems: Problem[]};

export type VerifyInput = {
	planning: Pick<Planning, 'project' | 'limits' | 'dropped'>;
	build: BuildDirectory;
	commands: CompileCommand[];
	swaps: Swap[];
	signal?: AbortSignal;
};

/**
 * Compares the instances that the lists ask for with those that the objects hold. Unless
 * `isStrict`, a shard may hold more than its dispatchers call, as it does for a while under
 * `watch`.
 */
export async function verifySwaps(input: VerifyInput, isStrict: boolean): Promise<Verdict> {
	const verdicts: Verdict[] = [];
	for (const target of shardedTargets(input.swaps, input.commands, input.planning.project))
		verdicts.push(await verifyTarget(target, input, isStrict));
	return {
		instances: sum(verdicts, verdict => verdict.instances),
		problems: verdicts.flatMap(verdict => verdict.problems),
	};
}

async function verifyTarget(
	target: ShardedTarget,
	{planning: {project, limits, dropped}, build, signal}: VerifyInput,
	isStrict: boolean,
): Promise<Verdict> {
	const unbuilt = compilesOf(target).filter(
		({output}) => !isFile(path.resolve(build.path, output)),
	);
	if (unbuilt.length > 0) {
		const problems = unbuilt.map(
			({file}): Problem => ({kind: 'not built', name: path.basename(file)}),
		);
		return {instances: 0, problems};
	}

	const cacheDirectory = statePaths(build.path).cache;
	const symbolsOf = async ({output, flags}: CompileCommand): Promise<GeneratedSymbol[]> => {
		const object = path.resolve(build.path, output);
		const elf = await reading(object, () => openObject(object, {flags, cacheDirectory, signal}));
		return elf.symbols.filter(({name}) => isGenerated(name)).map(withoutSection);
	};

	const wantedOf = (instances: Instance[]): Instance[] =>
		instances.filter(({id, isActive}) => isActive && !dropped.ids.has(id));
	const inShards = (await pMap(target.shards, symbolsOf, {concurrency: limits.jobs})).flat();
	const dispatchers = await pMap(
		target.sharded.flatMap(({source, standIn}) =>
			standIn && source.format.standIn === 'dispatcher' ? [{source, standIn}] : [],
		),
		async entry => ({
			...entry,
			wanted: wantedOf(entry.source.instances),
			symbols: await symbolsOf(entry.standIn),
		}),
		{concurrency: limits.jobs},
	);
	const marked = target.sharded.filter(({source}) => source.format.standIn !== 'dispatcher');
	const statements = marked.flatMap(({source}) => wantedOf(source.instances));

	const context = {root: project.root, cacheDirectory, isStrict, signal};
	return {
		instances: statements.length + sum(dispatchers, ({wanted}) => wanted.length),
		problems: [
			...(await checkDispatchers(dispatchers, inShards, context)),
			...checkMarkers(statements, inShards, project.root),
		],
	};
}

/** A section would keep the object's bytes in memory. */
const withoutSection = ({name, isDefined}: ElfSymbol): GeneratedSymbol => ({name, isDefined});

/**
 * A macro statement may define any number of symbols, so a marker follows each one in its shard.
 */
function checkMarkers(wanted: Instance[], symbols: GeneratedSymbol[], root: string): Problem[] {
	const ids = symbols.flatMap(
		({name}) => /^(?:_Z\w*?\d)?shard_tui_has_([\da-z_]+)/.exec(name)?.[1] ?? [],
	);
	const copies = groupBy(ids, id => id);
	return [...groupBy(wanted, ({id}) => id)].flatMap(([id, instances]) => {
		const count = copies.get(id)?.length ?? 0;
		if (count === 0) return [problemWith('missing', instances[0], root)];
		return count > instances.length ? [problemWith('doubled', instances[0], root)] : [];
	});
}
