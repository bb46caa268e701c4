import path from 'node:path';
import type {NinjaProgress} from '../../build/ninja.ts';
import {stalenessTest} from '../../build/staleness.ts';
import type {CompileCommand} from '../../model/compile.ts';
import type {Written} from '../../overlay/write.ts';
import {Slots} from '../../plan/slots.ts';
import type {Compile} from '../../plan/types.ts';
import {statePaths} from '../../state/paths.ts';
import {descending} from '../../support/collections.ts';
import {isNarrowed} from '../../workspace/load.ts';

export function compilesOf({plan, review, commands, build}: Written): Compile[] {
	const {sources: directory} = statePaths(build.path);
	const byFile = new Map(commands.map(command => [command.file, command]));
	const byOutput = new Map(commands.map(command => [command.output, command]));
	const standIns = new Map(
		review.stored.swaps.flatMap(swap =>
			swap.sources.map(source => [source.path, source.standIn] as const),
		),
	);
	const generated = (name: string | undefined): CompileCommand | undefined =>
		byFile.get(path.join(directory, name ?? ''));
	const planned = plan.jobs.flatMap((job): Compile[] => {
		const slot = review.fileNames.get(job.items);
		const command =
			job.kind === 'shard'
				? generated(slot)
				: job.kind === 'stand-in'
					? generated(standIns.get(job.name))
					: byOutput.get(job.output ?? '');
		return command
			? [
					{
						job,
						command,
						name: slot ?? (job.kind === 'stand-in' ? `${job.name} (stand-in)` : job.name),
					},
				]
			: [];
	});
	const used = new Set(review.fileNames.values());
	const spares = review.stored.swaps.flatMap(({target, shardFiles}) =>
		shardFiles
			.filter(({name}) => !used.has(name))
			.flatMap(({name}): Compile[] => {
				const [job, command] = [
					plan.jobs.find(other => other.kind === 'spare' && other.target === target),
					generated(name),
				];
				return job && command ? [{job, command, name}] : [];
			}),
	);
	return [...planned, ...spares];
}

/** With no target, a narrowed selection builds only its own objects. */
export function ninjaTargets(
	{planning}: Written,
	compiles: Compile[],
	targets: string[],
): string[] {
	return targets.length === 0 && isNarrowed(planning.choices)
		? compiles.map(({command}) => command.output)
		: targets;
}

/** Of the compiles that ninja is asked for, those that it will run. */
export function staleCompiles(
	{planning}: Written,
	compiles: Compile[],
	targets: string[],
): Compile[] {
	const isStale = stalenessTest(planning.project);
	const named = compiles.filter(
		({command}) => targets.includes(command.target) || targets.includes(command.output),
	);
	return (named.length > 0 ? named : compiles).filter(({command}) => isStale(command));
}

/** From the start, or from where a running build stands. */
export function secondsLeft(pending: Compile[], jobs: number, progress?: NinjaProgress): number {
	const slots = new Slots(jobs);
	const running = new Map(
		progress?.running.map(job => [job.output, progress.elapsed - job.firstSeen]),
	);
	const remaining = pending.flatMap(({job, command}) =>
		running.has(command.output) ? Math.max(1, job.seconds - running.get(command.output)!) : [],
	);
	for (const seconds of descending(remaining, value => value)) slots.run(seconds);
	for (const {job, command} of pending)
		if (!progress?.seen.has(command.output)) slots.run(job.seconds);
	return slots.latest;
}
