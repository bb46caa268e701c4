import path from 'node:path';
import {doubts} from '../cost/certainty.ts';
import {stepJob} from '../plan/jobs.ts';
import type {Job} from '../plan/types.ts';
import type {BuildFacts} from '../plan/workload.ts';
import {type BuildGraph, readBuildGraph, type Step} from '../project/build-graph.ts';
import type {BuildDirectory} from '../project/locate.ts';
import type {LogEntry} from '../project/ninja-log.ts';
import {readNinjaVersion} from '../project/ninja-version.ts';
import {isOurPool, readMovedTargets} from '../state/job-pool.ts';
import {statePaths} from '../state/paths.ts';
import {groupBy, isNonEmpty, largest, minBy, unique} from '../support/collections.ts';
import {isInside, readTextIfPresent, statOf} from '../support/files.ts';

export const noFacts: BuildFacts = {
	steps: [],
	needs: new Map(),
	pools: new Map(),
	poolOfTarget: () => undefined,
	poolOf: () => undefined,
	rankOf: () => 0,
};

export type FactsRequest = {
	build: BuildDirectory;
	/** What ninja compiles now. */
	commands: Array<{output: string; target: string}>;
	/** A narrowed build asks ninja for objects, so nothing is linked. */
	isNarrowed: boolean;
	log: Map<string, LogEntry>;
};

/** A build file above this size is mostly compiles, beside which its other steps do not count. */
const largeBuildFile = 200e6;

export const buildFileBytes = (buildPath: string): number =>
	statOf(path.join(buildPath, 'build.ninja'))?.size ?? 0;

/** The pools, the order and the other steps of the build that will run. */
export function readBuildFacts({build, commands, isNarrowed, log}: FactsRequest): BuildFacts {
	const {startsLongestChainFirst} = readNinjaVersion(build.ninja);
	const rules = readTextIfPresent(path.join(build.path, 'CMakeFiles/rules.ninja')) ?? '';
	const needsChains = startsLongestChainFirst && !isNarrowed;
	const isPlain = !needsChains && !/^pool /m.test(rules);
	if (isPlain && (isNarrowed || buildFileBytes(build.path) > largeBuildFile)) return noFacts;

	const graph = readBuildGraph(build.path);
	const compiles = groupBy(
		graph.steps.filter(({kind}) => kind === 'compile'),
		stageOf,
	);
	const steps = isNarrowed ? [] : graph.steps.filter(step => isTheProjects(step, build.path));
	return {
		...projectPools(graph, commands, build.path),
		steps: steps.map(step => jobOfStep(step, log)),
		needs: needsOf([...steps, ...(isNarrowed ? [] : [...compiles.values()].flat())]),
		rankOf: target => (needsChains ? largest(compiles.get(target) ?? [], step => step.chain) : 0),
	};
}

/** A clean build does not reconfigure, and the steps of the overlay are priced with their swaps. */
function isTheProjects({kind, output}: Step, buildPath: string): boolean {
	if (kind === 'compile' || output === 'build.ninja') return false;
	return !isInside(statePaths(buildPath).directory, path.resolve(buildPath, output));
}

/** The compiles of a target are waited for together. */
const stageOf = ({kind, target, output}: Step): string =>
	kind === 'compile' && target !== undefined ? target : stepName(output);

const stepName = (output: string): string => `the step for ${output}`;

function needsOf(steps: Step[]): BuildFacts['needs'] {
	const needs = Array.from(groupBy(steps, stageOf), ([stage, members]) => {
		const needed = unique(members.map(step => step.needs)).flat();
		return [stage, unique(needed.map(stageOf)).filter(other => other !== stage)] as const;
	});
	return new Map(needs);
}

const guessedSeconds = {compile: 0, link: 0.2, custom: 0.2, nested: 30};

function jobOfStep({output, kind, pool}: Step, log: FactsRequest['log']): Job {
	const entry = log.get(output);
	const job = entry
		? stepJob(stepName(output), entry.end - entry.start, {
				basis: 'measured',
				doubt: doubts.measured,
			})
		: stepJob(stepName(output), guessedSeconds[kind], {basis: 'guessed', doubt: doubts.wild});
	return {...job, output, pool};
}

/** As the project has them, without what our own pools have changed. */
function projectPools(
	graph: BuildGraph,
	commands: FactsRequest['commands'],
	buildPath: string,
): Pick<BuildFacts, 'pools' | 'poolOf' | 'poolOfTarget'> {
	const moved = [...graph.pools.keys()].some(isOurPool) ? readMovedTargets(buildPath) : [];
	const formerPools = new Map(moved.map(({target, pool}) => [target, pool]));
	const ownPool = ({output, target}: FactsRequest['commands'][number]): string | undefined => {
		const pool = graph.poolOf(output);
		return pool !== undefined && isOurPool(pool) ? formerPools.get(target) : pool;
	};
	const byOutput = new Map(commands.map(command => [command.output, ownPool(command)]));

	// A source can have a pool of its own, so the target's is the one that most have.
	const byTarget = new Map<string, string | undefined>();
	for (const [target, members] of groupBy(commands, command => command.target)) {
		const pools = [...groupBy(members, ownPool)];
		if (isNonEmpty(pools)) byTarget.set(target, minBy(pools, ([, {length}]) => -length)[0]);
	}
	return {
		pools: new Map([
			['console', 1],
			...[...graph.pools].filter(([name]) => !isOurPool(name)),
			...moved.map(({pool, depth}) => [pool, depth] as const),
		]),
		poolOfTarget: target => byTarget.get(target),
		poolOf: ({output = '', target = ''}) =>
			byOutput.has(output) ? byOutput.get(output) : byTarget.get(target),
	};
}
