import path from 'node:path';
import * as z from 'zod';
import {fitFamily, maximumObservations} from '../cost/fit.ts';
import {familyKey, fileKey, passWeight} from '../cost/model.ts';
import {type Cost, type CostTable, emptyCostTable, type Observation} from '../cost/types.ts';
import {type BuiltSource, piecesWithCommands} from '../lists/sources.ts';
import {latestByOutput, readNinjaLog} from '../project/ninja-log.ts';
import {toolchainReader} from '../project/toolchain.ts';
import {statePaths} from '../state/paths.ts';
import {readStored, writeStored} from '../state/stored.ts';
import {cached, groupBy, unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import type {Project} from './load.ts';

const costsFormat = {schema: z.custom<Partial<KnownCosts>>()};

export type KnownCosts = {
	table: CostTable;
	/** By family: what its costs were fitted to. */
	observations: Record<string, Observation[]>;
	/** How long ninja takes to load the build before its first job. */
	startupSeconds: number;
};

function readCosts(file: string, fix: string): Partial<KnownCosts> | undefined {
	const costs = readStored(file, costsFormat, fix);
	if (!costs) return undefined;
	const isCost = (cost: unknown): boolean =>
		Array.isArray(cost) &&
		cost.length === 2 &&
		cost.every(value => Number.isFinite(value) && value >= 0);
	const {families, files} = costs.table ?? {};
	const isSound =
		families &&
		files &&
		Object.values(files).every(isCost) &&
		Object.values(families).every(
			family =>
				isCost(family?.setup) &&
				family.sites &&
				Object.values(family.sites).every(isCost) &&
				family.groups &&
				Object.values(family.groups).every(row => isCost(row?.group) && isCost(row.instance)),
		);
	if (!isSound) throw new UserError(`${file} is damaged.`, fix);
	return costs;
}

/** Best first: this build directory's own profiles, the team's file, then ninja's log. */
export function loadCosts(project: Project): KnownCosts {
	const own =
		project.build &&
		readCosts(
			statePaths(project.buildPath).costs,
			'Delete it; the next build learns the costs again.',
		);
	const teamFile = project.settings.config.costs;
	const team = teamFile
		? readCosts(
				path.resolve(project.root, teamFile),
				`Export it again: shard-tui costs --export ${teamFile}`,
			)
		: undefined;
	const table = emptyCostTable();
	for (const layer of [team?.table, own?.table]) {
		Object.assign(table.families, layer?.families);
		Object.assign(table.files, layer?.files);
	}
	return importNinjaLog(project, {
		table,
		observations: own?.observations ?? {},
		startupSeconds: own?.startupSeconds ?? 0,
	});
}

export const saveCosts = (project: Project, costs: KnownCosts): boolean =>
	writeStored(statePaths(project.buildPath).costs, costsFormat, costs);

export const exportCosts = (file: string, {table}: KnownCosts): boolean =>
	writeStored(file, costsFormat, {table});

/** Adds observations, by family key, and fits those families again. */
export function withObservations(
	project: Project,
	costs: KnownCosts,
	added: Map<string, Observation[]>,
): KnownCosts {
	if (added.size === 0) return costs;
	const toolchainOf = toolchainReader(project.build);
	const toolchain = ({commands, path: file}: BuiltSource) => toolchainOf(commands[0]?.flags, file);
	const members = groupBy(project.sources, source => familyKey(source, toolchain(source)));
	const [families, observations] = [{...costs.table.families}, {...costs.observations}];
	for (const [key, latest] of added) {
		const sources = members.get(key)!;
		observations[key] = [...(observations[key] ?? []), ...latest].slice(-maximumObservations);
		const fitted = fitFamily(sources, toolchain(sources[0]!), observations[key]);
		// Rows outside today's selection keep what was learned about them.
		const seen = new Set(observations[key].flatMap(({ids}) => ids.map(id => id.slice(10))));
		const outside = Object.entries(families[key]?.groups ?? {}).filter(([group]) =>
			seen.has(group),
		);
		families[key] = {...fitted, groups: {...Object.fromEntries(outside), ...fitted.groups}};
	}
	return {...costs, observations, table: {...costs.table, families}};
}

/** A launcher's cache hits look like fast compiles, so a log made through one teaches nothing. */
function importNinjaLog(project: Project, costs: KnownCosts): KnownCosts {
	const {build, root} = project;
	const usesLauncher = [...(build?.cache ?? [])].some(
		([name, value]) =>
			value !== '' &&
			(name.endsWith('_LAUNCHER') || /\/(?:s?ccache|distcc|icecc)(?:$|\/)/.test(value)),
	);
	if (!build || usesLauncher) return costs;
	const logged = latestByOutput(readNinjaLog(build.path)?.entries ?? []);
	if (logged.size === 0) return costs;
	const toolchainOf = toolchainReader(build);
	const secondsFor = ({
		output,
		flags,
		file,
	}: Project['originalCommands'][number]): number | undefined => {
		const entry = logged.get(output);
		return entry && Math.max(0.001, entry.end - entry.start) / passWeight(toolchainOf(flags, file));
	};

	const added = new Map<string, Observation[]>();
	for (const source of project.sources) {
		const key = familyKey(source, toolchainOf(source.commands[0]?.flags, source.path));
		for (const {instances, command} of costs.table.families[key]
			? []
			: piecesWithCommands(source)) {
			const seconds = command && secondsFor(command);
			if (seconds)
				cached(added, key, () => []).push({
					ids: unique(instances.filter(({isActive}) => isActive).map(({id}) => id)),
					seconds,
				});
		}
	}
	const files: Record<string, Cost> = {};
	const owned = new Set(project.sources.flatMap(source => source.commands));
	for (const command of project.originalCommands.filter(candidate => !owned.has(candidate))) {
		const seconds = secondsFor(command);
		if (seconds)
			files[fileKey(displayPath(root, command.file), toolchainOf(command.flags, command.file))] = [
				seconds,
				0,
			];
	}
	return withObservations(
		project,
		{...costs, table: {...costs.table, files: {...files, ...costs.table.files}}},
		added,
	);
}
