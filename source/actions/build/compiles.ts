import path from 'node:path';
import {stalenessTest} from '../../build/staleness.ts';
import type {CompileCommand} from '../../model/compile.ts';
import type {Written} from '../../overlay/write.ts';
import {forecastWithPools} from '../../plan/simulate.ts';
import type {Compile, Job} from '../../plan/types.ts';
import {isGate, statePaths} from '../../state/paths.ts';
import {isNarrowed} from '../../workspace/load.ts';

/** What a build of what was written has to do. */
export type PendingWork = {
	/** Every planned compile, and those of them that ninja will run. */
	all: Compile[];
	compiles: Compile[];
	withKernels: number;
	slots: number;
	/** The forecast, with the time that ninja takes to start. */
	seconds: number;
};

export function pendingWork(written: Written, targets: string[]): PendingWork {
	const {planning, plan} = written;
	const all = compilesOf(written);
	const compiles = staleCompiles(written, all, targets);
	const jobs = compiles.map(({job}) => job);
	const {wallSeconds} = forecastWithPools(planning.workload, jobs, plan.pools, plan.slots);
	return {
		all,
		compiles,
		withKernels: compiles.filter(({job}) => job.items.length > 0).length,
		slots: plan.slots,
		seconds: planning.costs.startupSeconds + wallSeconds,
	};
}

/** The plan's jobs, each with the command that runs it. */
function compilesOf({plan, review, commands, build}: Written): Compile[] {
	const {swaps} = review.stored;
	const directory = statePaths(build.path).sources;
	const byFile = new Map(commands.map(command => [command.file, command]));
	const byOutput = new Map(commands.map(command => [command.output, command]));
	const swapped = swaps.flatMap(swap => swap.sources);
	const standIns = new Map(swapped.map(source => [source.path, source.standIn]));
	const generated = (name = ''): CompileCommand | undefined =>
		byFile.get(path.join(directory, name));
	const compileOf = (job: Job, command: CompileCommand | undefined, name = job.name): Compile[] =>
		command ? [{job, command, name}] : [];

	const planned = plan.jobs.flatMap(job => {
		const shardFile = review.fileNames.get(job.items);
		if (job.kind === 'shard') return compileOf(job, generated(shardFile), shardFile);
		if (job.kind !== 'stand-in') return compileOf(job, byOutput.get(job.output ?? ''));
		return compileOf(job, generated(standIns.get(job.name)), `${job.name} (stand-in)`);
	});
	const used = new Set(review.fileNames.values());
	const spareJobs = new Map(
		plan.jobs.filter(({kind}) => kind === 'spare').map(job => [job.target, job]),
	);
	const spares = swaps.flatMap(({target, shardFiles}) => {
		const job = spareJobs.get(target);
		const unused = shardFiles.filter(({name}) => !used.has(name));
		return job ? unused.flatMap(({name}) => compileOf(job, generated(name), name)) : [];
	});
	return [...planned, ...spares];
}

/** With no target, a narrowed selection builds only its own objects, and what checks them. */
export function ninjaTargets(written: Written, compiles: Compile[], targets: string[]): string[] {
	if (targets.length > 0 || !isNarrowed(written.planning.choices)) return targets;
	const gates = written.commands.filter(({file}) => isGate(file));
	return [...compiles.map(({command}) => command), ...gates].map(({output}) => output);
}

/** Of the compiles that ninja is asked for, those that it will run. */
function staleCompiles({planning}: Written, compiles: Compile[], targets: string[]): Compile[] {
	const isStale = stalenessTest(planning.project);
	const asked = new Set(targets);
	const named = compiles.filter(
		({command}) => asked.has(command.target) || asked.has(command.output),
	);
	return (named.length > 0 ? named : compiles).filter(({command}) => isStale(command));
}
