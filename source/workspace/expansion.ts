import {type RunOptions, readUntilAnswered} from '../lists/preprocessor/preprocessor.ts';
import type {Skipped} from '../lists/types.ts';
import type {CompileCommand} from '../model/compile.ts';
import {detectMachine} from '../project/machine.ts';
import {latestByOutput, readNinjaLog} from '../project/ninja-log.ts';
import {swappedFiles} from '../state/stored-plan.ts';
import {descending, sum} from '../support/collections.ts';
import {choicesOf, loadProject, type Project, type ProjectOptions} from './load.ts';

export const loadProjectFully = (options: ProjectOptions, run?: RunOptions): Promise<Project> =>
	expandProject(loadProject(options), options, run);

/** Expands the macros that a project waits for. Where there are none, it is returned as it is. */
export async function expandProject(
	project: Project,
	options: ProjectOptions,
	run: RunOptions = {},
): Promise<Project> {
	if (!project.preprocessor.hasWork(run)) return project;
	const costOf = lastCompileTimes(project);
	const expandsAll = options.expandsAll === true || asksForShards(project);
	const postponed = expandsAll ? new Set<string>() : notWorthExpanding(project, costOf);
	const readAgain = (last: Project): Project => loadProject(options, last);
	return leavePendingWhole(
		await readUntilAnswered(project, readAgain, {...run, costOf, postponed}),
	);
}

/** By source, from ninja's log. Before a first build, the count of statements stands in. */
function lastCompileTimes({buildPath, sources}: Project): (source: string) => number {
	const entries = latestByOutput(readNinjaLog(buildPath)?.entries ?? []);
	const timeOf = ({output}: CompileCommand): number => {
		const entry = entries.get(output);
		return entry ? entry.end - entry.start : 0;
	};
	const costs = new Map(
		sources.map(source => [source.path, sum(source.commands, timeOf) || source.instances.length]),
	);
	return source => costs.get(source) ?? 0;
}

function asksForShards(project: Project): boolean {
	const {shards, strategy, listShards = {}} = choicesOf(project, project.overrides);
	return shards !== undefined || strategy === 'modulo' || Object.keys(listShards).length > 0;
}

/** An expansion takes up to a fifth as long as a compile, so this share of files adds about 2%. */
const expandedShare = 0.1;
const fewestExpanded = 16;
/** With many jobs, more files are long beside the build, and their expansions run side by side. */
const expandedPerJob = 2;

/** All but the dearest files with macros. One that is split already is always expanded. */
function notWorthExpanding(project: Project, costOf: (source: string) => number): Set<string> {
	const {stored, sources, originalCommands, preprocessor} = project;
	const jobs = choicesOf(project, project.overrides).jobs ?? detectMachine().jobs;
	const count = Math.max(
		fewestExpanded,
		expandedPerJob * jobs,
		Math.ceil(expandedShare * originalCommands.length),
	);
	const split = new Set([
		...(stored ? swappedFiles(stored) : []),
		...sources.filter(({pieces}) => pieces).map(({path}) => path),
	]);
	const cheaper = descending(preprocessor.expandable, costOf).slice(count);
	return new Set(cheaper.filter(file => !split.has(file)));
}

/** No shard may be made from a first look. */
function leavePendingWhole(project: Project): Project {
	if (project.pending.length === 0) return project;
	const pending = new Set(project.pending);
	const skipped = project.pending.map(
		(file): Skipped => ({
			path: file,
			file,
			line: 1,
			reason: 'dearer files had their macros expanded first',
			fix: 'Run shard-tui list, which expands them all.',
		}),
	);
	return {
		...project,
		sources: project.sources.filter(source => !pending.has(source.path)),
		skipped: [...project.skipped, ...skipped],
		pending: [],
	};
}
