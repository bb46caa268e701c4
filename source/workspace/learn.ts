import {anyStandInName, emptyShardName, familyKey, fileKey, standInName} from '../cost/keys.ts';
import {concurrency, passWeight} from '../cost/passes.ts';
import type {Basis, Cost, Observation} from '../cost/types.ts';
import {describeInstance, placeOf} from '../lists/describe.ts';
import {tagOf} from '../lists/symbols.ts';
import type {Toolchain} from '../model/compile.ts';
import {type Sampled, samplingInterval, type Trace} from '../model/measurement.ts';
import {costOfAdding} from '../plan/shard-load.ts';
import type {Compile, Item, Job} from '../plan/types.ts';
import {toolchainReader} from '../project/toolchain.ts';
import type {KnownCosts} from '../state/costs.ts';
import {descending, groupBy, sum, uniqueBy} from '../support/collections.ts';
import {codeSizesOf} from './code-sizes.ts';
import {saveCosts, withObservations} from './costs.ts';
import {type Planning, withCosts} from './planning.ts';

/** A compile that ran to its end. Failed and interrupted ones never get here. */
export type Measured = {compile: Compile; sampled: Sampled; traces?: Trace[]};

export type DearInstance = {name: string; place: string; seconds: number; basis: Basis};

const instancesKept = 20;

/** Learns from a build and saves that. Returns the dearest of the instances that it compiled. */
export function learnFromBuild(
	planning: Planning,
	{measured, startupSeconds}: {measured: Measured[]; startupSeconds?: number},
): DearInstance[] {
	const compiled = measured.filter(({sampled}) => sampled.didCompile);
	if (compiled.length === 0) return [];
	const learned = learn(planning, compiled);
	const costs = {...learned, startupSeconds: startupSeconds ?? learned.startupSeconds};
	saveCosts(planning.project, costs);

	const ids = new Set(compiled.flatMap(({compile}) => compile.job.items.map(idOf)));
	if (ids.size === 0) return [];
	const {families} = withCosts(planning, costs).workload;
	const items = families.flatMap(family => family.items.filter(item => ids.has(idOf(item))));
	return dearestInstances(items, planning.project.root);
}

const idOf = ({instance}: Item): string => instance.id;

/**
 * By what each adds to a shard that has only its template. A row is named once, at its dearest
 * call.
 */
function dearestInstances(items: Item[], root: string): DearInstance[] {
	const priced = items.map(item => ({item, ...costOfAdding([item], new Set([item.shares[0]]))}));
	const dearestFirst = descending(priced, ({seconds}) => seconds);
	const rows = uniqueBy(dearestFirst, ({item}) => (item.instance.context ? item.group : item));
	return rows.slice(0, instancesKept).map(({item: {instance, group}, seconds}) => ({
		name: describeInstance(instance),
		place: placeOf(root, instance),
		seconds,
		basis: group.basis,
	}));
}

export function learn(
	{project, costs}: Pick<Planning, 'project' | 'costs'>,
	measured: Measured[],
): KnownCosts {
	const toolchainOf = toolchainReader(project.build);
	const files = {...costs.table.files};
	const leanFiles = {...costs.table.leanFiles};
	const added = new Map<string, Observation[]>();
	for (const entry of measured.filter(({sampled}) => sampled.didCompile)) {
		const {job, command} = entry.compile;
		const source = job.family?.sources[0];
		const {flags, file} = source?.commands[0] ?? command;
		const toolchain = toolchainOf(flags, file);
		const observation = observe(entry, toolchain);
		if (source) {
			const codeSizes = codeSizesOf(entry.compile, project.buildPath);
			const parts = tracedRows(job.items, entry.traces ?? [], observation);
			const observations = added.getOrInsertComputed(familyKey(source, toolchain), () => []);
			observations.push({...observation, codeSizes}, ...parts);
			continue;
		}

		const cost: Cost = [observation.seconds, observation.bytes ?? 0];
		for (const name of costNames(job)) {
			// Without kernels, a file costs the same either way.
			const isEither = job.kind !== 'other';
			if (isEither || observation.isLean) leanFiles[fileKey(name, toolchain)] = cost;
			if (isEither || !observation.isLean) files[fileKey(name, toolchain)] = cost;
		}
	}
	return withObservations(project, {...costs, table: {...costs.table, files, leanFiles}}, added);
}

function costNames({kind, name}: Job): string[] {
	if (kind === 'spare') return [emptyShardName];
	return kind === 'stand-in' ? [standInName(name), anyStandInName] : [name];
}

/** Tracing slows a compile by about this much. */
const tracingOverhead = 1.08;

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** The compile as it would have been for one architecture. */
function observe({compile, sampled, traces = []}: Measured, toolchain: Toolchain): Observation {
	const hostShare = compile.job.family && hostShareOf(sampled, toolchain);
	// On average a compile runs for half an interval after its last sample.
	const sampledSeconds = sampled.cpuSeconds + samplingInterval / 2000;
	const cpuSeconds = sampledSeconds / (traces.length > 0 ? tracingOverhead : 1);
	return {
		ids: compile.job.items.map(idOf),
		seconds: rounded(cpuSeconds / passWeight(toolchain, hostShare), 4),
		bytes: Math.round(sampled.peakBytes / concurrency(toolchain).memory),
		hostShare,
		isLean: sampled.isLean || undefined,
	};
}

function hostShareOf({passes}: Sampled, {devicePasses}: Toolchain): number | undefined {
	const host = passes['host']?.seconds ?? 0;
	const devices = sum(Object.values(passes), pass => pass.seconds) - host;
	if (host <= 0 || devices <= 0) return undefined;
	return rounded(host / (host + devices / Math.max(1, devicePasses)), 2);
}

/**
 * Shares a compile out among its rows by their instantiation time. The back end cannot be told
 * apart by row, so it is taken to follow the front end. The first row is left out: it is charged
 * for everything that the rows share.
 */
function tracedRows(items: Item[], traces: Trace[], {seconds, isLean}: Observation): Observation[] {
	const timeOf = (item: Item): number =>
		sum(traces, trace => trace.tagged.get(tagOf(idOf(item))) ?? 0);
	const frontEnd = sum(traces, trace => trace.frontEndSeconds);
	const total = frontEnd > 0 ? sum(items, timeOf) : 0;
	if (total === 0) return [];

	const [firstTag] = traces.flatMap(trace => [...trace.tagged.keys()]);
	const backEnd = sum(traces, trace => trace.backEndSeconds);
	const perTracedSecond = (seconds * (total + backEnd)) / (frontEnd + backEnd) / total;
	return [...groupBy(items, item => item.group).values()]
		.filter(row => !row.some(item => tagOf(idOf(item)) === firstTag) && sum(row, timeOf) > 0)
		.map(row => ({
			ids: row.map(idOf),
			seconds: rounded(sum(row, timeOf) * perTracedSecond, 4),
			isPart: true,
			isLean,
		}));
}
