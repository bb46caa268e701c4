import path from 'node:path';
import {fingerprintOf} from '../cost/certainty.ts';
import {fitFamily, maximumObservations} from '../cost/fit.ts';
import {familyKey, fileKey} from '../cost/keys.ts';
import {concurrency, passWeight} from '../cost/passes.ts';
import {compilesIn} from '../cost/table.ts';
import type {Cost, CostTable, FamilyCosts, Observation} from '../cost/types.ts';
import {type BuiltSource, piecesWithCommands} from '../lists/sources.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {BuildDirectory} from '../project/locate.ts';
import type {LogEntry} from '../project/ninja-log.ts';
import {toolchainReader} from '../project/toolchain.ts';
import {type KnownCosts, readCostsFile, type StoredCosts, writeCostsFile} from '../state/costs.ts';
import {statePaths} from '../state/paths.ts';
import {groupBy, unique, uniqueBy} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {buildFileBytes} from './build-facts.ts';
import {evidenceReader} from './evidence.ts';
import type {Project} from './load.ts';

type Sources = Pick<Project, 'root' | 'build' | 'sources'>;
type Costed = Sources & Pick<Project, 'buildPath' | 'settings' | 'originalCommands'>;

/** How fast ninja loads its build file, until that was timed. */
const loadedBytesPerSecond = 215e6;

/** Best first: this build directory's own profiles, the team's file, then ninja's log. */
export function loadCosts(project: Costed, log: Map<string, LogEntry>): KnownCosts {
	const own = project.build && readOwnCosts(project.buildPath);
	const team = readTeamCosts(project.root, project.settings.config.costs);
	const table: CostTable = {
		families: {...team?.table.families, ...own?.table.families},
		files: {...team?.table.files, ...own?.table.files},
		leanFiles: {...team?.table.leanFiles, ...own?.table.leanFiles},
	};
	const observations = own?.observations ?? {};
	for (const [key, observed] of Object.entries(observations)) {
		const family = table.families[key];
		if (family && !family.compiles) table.families[key] = {...family, ...compilesIn(observed)};
	}
	const startupSeconds =
		own?.startupSeconds || buildFileBytes(project.buildPath) / loadedBytesPerSecond;
	return importNinjaLog(project, {table, observations, startupSeconds}, log);
}

const readOwnCosts = (buildPath: string): StoredCosts | undefined =>
	readCostsFile(statePaths(buildPath).costs, 'Delete it; the next build learns the costs again.');

function readTeamCosts(root: string, file: string | undefined): StoredCosts | undefined {
	if (!file) return undefined;
	const fix = `Export it again: shard-tui costs --export ${file}`;
	return readCostsFile(path.resolve(root, file), fix);
}

export const saveCosts = ({buildPath}: Pick<Project, 'buildPath'>, costs: KnownCosts): boolean =>
	writeCostsFile(statePaths(buildPath).costs, costs);

export const exportCosts = (file: string, {table}: KnownCosts): boolean =>
	writeCostsFile(file, {table});

/** Adds observations, by family key, and fits those families again. */
export function withObservations(
	{root, build, sources}: Sources,
	costs: KnownCosts,
	added: Map<string, Observation[]>,
): KnownCosts {
	if (added.size === 0) return costs;
	const evidenceOf = evidenceReader(root, build);
	const families = {...costs.table.families};
	const observations = {...costs.observations};
	for (const [key, members] of groupBy(sources, familyKeyReader(build))) {
		const latest = added.get(key);
		if (!latest) continue;
		const kept = newest([...(observations[key] ?? []), ...latest]);
		const [first] = members;
		const fitted = fitFamily(members, evidenceOf(first.commands[0] ?? {file: first.path}), kept);
		if (!fitted) continue;
		observations[key] = kept;
		families[key] = overlaid(families[key], {...fitted, ...compilesIn(latest)});
	}
	return {...costs, observations, table: {...costs.table, families}};
}

function familyKeyReader(build: BuildDirectory | undefined): (source: BuiltSource) => string {
	const toolchainOf = toolchainReader(build);
	return source => familyKey(source, toolchainOf(source.commands[0]?.flags, source.path));
}

/** A compile that ran again replaces its earlier time. Too many are thinned out evenly. */
function newest(observations: Observation[]): Observation[] {
	const keyOf = ({ids, isLean = false, isPart = false}: Observation): string =>
		[fingerprintOf(ids), isLean, isPart].join();
	const distinct = uniqueBy(observations.toReversed(), keyOf).reverse();
	if (distinct.length <= maximumObservations) return distinct;
	const largestFirst = distinct.toReversed().sort((a, b) => b.ids.length - a.ids.length);
	const half = maximumObservations / 2;
	const rest = largestFirst.slice(half);
	const thinned = uniqueBy(rest.entries(), ([index]) => Math.floor((index * half) / rest.length));
	return [...largestFirst.slice(0, half), ...thinned.map(([, observation]) => observation)];
}

/** Of each kind, for one family. It bounds what a long run of edits leaves behind. */
const mostEntries = 5000;

/** Rows outside today's selection keep what was learned about them. */
function overlaid(earlier: FamilyCosts | undefined, fitted: FamilyCosts): FamilyCosts {
	const join = <Value>(older: Record<string, Value> = {}, newer: Record<string, Value> = {}) => {
		const outside = Object.entries(older).filter(([key]) => !Object.hasOwn(newer, key));
		return {...Object.fromEntries(outside.slice(-mostEntries)), ...newer};
	};
	// Without shared terms, the earlier rows include work that is now counted apart.
	const comparable = earlier?.shared ? earlier : undefined;
	return {
		...fitted,
		groups: join(comparable?.groups, fitted.groups),
		shared: join(comparable?.shared, fitted.shared),
		sites: join(comparable?.sites, fitted.sites),
		instances: join(comparable?.instances, fitted.instances),
		compiles: join(earlier?.compiles, fitted.compiles),
		leanCompiles: join(earlier?.leanCompiles, fitted.leanCompiles),
	};
}

/** A launcher's cache hits look like fast compiles, so a log made through one teaches nothing. */
function usesLauncher({cache}: BuildDirectory): boolean {
	const launcher = /\/(?:s?ccache|distcc|icecc)(?:$|\/)/;
	return [...cache].some(
		([name, value]) => value !== '' && (name.endsWith('_LAUNCHER') || launcher.test(value)),
	);
}

function importNinjaLog(
	project: Costed,
	costs: KnownCosts,
	log: Map<string, LogEntry>,
): KnownCosts {
	const {build, root, sources, originalCommands} = project;
	if (!build || log.size === 0 || usesLauncher(build)) return costs;
	const toolchainOf = toolchainReader(build);
	const secondsOf = (command: CompileCommand | undefined): number | undefined => {
		const entry = command && log.get(command.output);
		if (!entry) return undefined;
		const toolchain = toolchainOf(command.flags, command.file);
		const wallWeight = passWeight(toolchain) * concurrency(toolchain).wall;
		return Math.max(0.001, entry.end - entry.start) / wallWeight;
	};

	const added = new Map<string, Observation[]>();
	const keyOf = familyKeyReader(build);
	for (const source of sources.filter(other => !costs.table.families[keyOf(other)])) {
		for (const {instances, command} of piecesWithCommands(source)) {
			const seconds = secondsOf(command);
			if (!seconds) continue;
			const ids = unique(instances.filter(({isActive}) => isActive).map(({id}) => id));
			added.getOrInsertComputed(keyOf(source), () => []).push({ids, seconds});
		}
	}

	const files: Record<string, Cost> = {...costs.table.files};
	const owned = new Set(sources.flatMap(source => source.commands));
	for (const command of originalCommands.filter(candidate => !owned.has(candidate))) {
		const seconds = secondsOf(command);
		if (!seconds) continue;
		const key = fileKey(displayPath(root, command.file), toolchainOf(command.flags, command.file));
		// The log does not say whether a compile was lean.
		if (!costs.table.leanFiles?.[key]) files[key] ??= [seconds, 0];
	}
	return withObservations(project, {...costs, table: {...costs.table, files}}, added);
}
