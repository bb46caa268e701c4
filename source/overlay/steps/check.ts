import {availableParallelism} from 'node:os';
import path from 'node:path';
import type {Skipped} from '../../lists/types.ts';
import {readCompileCommands} from '../../project/compile-commands.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {type CheckedObject, findHazards} from '../../safety/hazards.ts';
import {statePaths} from '../../state/paths.ts';
import {addRefusals, readRefusals} from '../../state/refusals.ts';
import type {StoredPlan} from '../../state/stored-plan.ts';
import {uniqueBy} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {readText} from '../../support/files.ts';
import type {StepResult} from './update.ts';

/** Set by `build` for this step: stop at a hazard, since a new plan builds the original sooner. */
export const replanVariable = 'SHARD_TUI_REPLANS';

/** The build step between a target's compiles and its link. It refuses the sources with hazards. */
export async function checkShards(
	build: BuildDirectory,
	plan: StoredPlan,
	target: string,
): Promise<StepResult> {
	const paths = statePaths(build.path);
	const commands = readCompileCommands(build);
	const byFile = new Map(commands.map(command => [command.file, command]));

	const swaps = plan.swaps.filter(swap => swap.target === target);
	const shardFiles = swaps.flatMap(swap => swap.shardFiles);
	const held = new Set(shardFiles.flatMap(file => file.holds ?? []));
	const sharded = swaps.flatMap(swap => swap.sources).filter(source => held.has(source.standIn));
	const pathByName = new Map(
		sharded.map(source => [source.standIn, path.resolve(plan.root, source.path)]),
	);

	const objects: CheckedObject[] = [];
	const addObject = (name: string, role: CheckedObject['role'], holds: string[]): void => {
		const command = byFile.get(path.join(paths.sources, name));
		const sources = holds.flatMap(standIn => pathByName.get(standIn) ?? []);
		if (!command || sources.length === 0) return;
		objects.push({object: path.resolve(build.path, command.output), command, role, sources});
	};
	for (const {name, holds = []} of shardFiles) addObject(name, 'shard', holds);
	for (const {standIn} of sharded) addObject(standIn, 'stand-in', [standIn]);

	const awaited = readAwaited(path.join(paths.steps, `${target}.objects`));
	assertOrderedAfter(objects, awaited);

	// Any other object may be out of date at this moment.
	const checked = new Set(objects.map(({command}) => command));
	for (const command of commands.filter(other => other.target === target && !checked.has(other))) {
		const object = path.resolve(build.path, command.output);
		if (awaited.has(path.basename(object)))
			objects.push({object, command, role: 'whole', sources: []});
	}

	const jobs = plan.choices.jobs ?? availableParallelism();
	const hazards = await findHazards({objects, cacheDirectory: paths.cache, jobs});
	const refusals = hazards.flatMap(({sources, reason, file, line = 1}) =>
		sources.map((source): Skipped => ({path: source, file: file ?? source, line, reason})),
	);
	const known = readRefusals(build.path);
	if (refusals.length > 0 && refusals.every(refusal => known.has(refusal.path))) {
		throw new UserError(
			`The shards of ${target} still hold a source that is unsafe.`,
			'Run shard-tui write.',
		);
	}
	addRefusals(
		build.path,
		uniqueBy(refusals, refusal => refusal.path),
	);
	return {outcome: refusals.length > 0 ? 'refused' : 'done', notices: []};
}

function readAwaited(listFile: string): Set<string> {
	const files = readText(listFile).split(';');
	return new Set(files.map(file => path.basename(file)));
}

/** The hook finds the objects by their names, and another CMake might name them in another way. */
function assertOrderedAfter(objects: CheckedObject[], awaited: Set<string>): void {
	const missed = objects.find(({object}) => !awaited.has(path.basename(object)));
	if (!missed) return;
	throw new UserError(
		`The check does not wait for ${missed.object}.`,
		'Run shard-tui restore, and report your version of CMake.',
	);
}
