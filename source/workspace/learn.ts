import {
	concurrency,
	emptyShardName,
	familyKey,
	fileKey,
	passWeight,
	standInName,
} from '../cost/model.ts';
import type {Observation} from '../cost/types.ts';
import {tagOf} from '../lists/symbols.ts';
import {type Sampled, samplingInterval, type Trace} from '../model/measurement.ts';
import type {Compile, Item} from '../plan/types.ts';
import {toolchainReader} from '../project/toolchain.ts';
import {cached, groupBy, sum} from '../support/collections.ts';
import {type KnownCosts, withObservations} from './costs.ts';
import type {Planning} from './planning.ts';

/** A compile that ran to its end. Failed and interrupted ones never get here. */
export type Measured = {compile: Compile; sampled: Sampled; traces?: Trace[]};

/** Tracing slows a compile by about this much. */
const tracingOverhead = 1.08;

export function learn({project, costs}: Planning, measured: Measured[]): KnownCosts {
	const toolchainOf = toolchainReader(project.build);
	const files = {...costs.table.files};
	const added = new Map<string, Observation[]>();
	for (const {compile, sampled, traces = []} of measured.filter(
		entry => entry.sampled.didCompile,
	)) {
		const {job, command} = compile;
		const {flags, file} = job.family?.sources[0]!.commands[0] ?? command;
		const toolchain = toolchainOf(flags, file);
		const host = sampled.passes['host']?.seconds ?? 0;
		const device =
			(sum(Object.values(sampled.passes), pass => pass.seconds) - host) /
			Math.max(1, toolchain.devicePasses);
		const hostShare =
			job.family && host > 0 && device > 0
				? Number((host / (host + device)).toFixed(2))
				: undefined;
		// On average a compile runs for half an interval after its last sample.
		const cpuSeconds =
			(sampled.cpuSeconds + samplingInterval / 2000) / (traces.length > 0 ? tracingOverhead : 1);
		const seconds = Number((cpuSeconds / passWeight(toolchain, hostShare)).toPrecision(4));
		const bytes = Math.round(sampled.peakBytes / concurrency(toolchain).memory);
		if (job.family) {
			const observations = cached(added, familyKey(job.family.sources[0]!, toolchain), () => []);
			observations.push(
				{ids: job.items.map(item => item.instance.id), seconds, bytes, hostShare},
				...tracedRows(job.items, traces, seconds),
			);
		} else {
			files[
				fileKey(
					job.kind === 'spare'
						? emptyShardName
						: job.kind === 'stand-in'
							? standInName(job.name)
							: job.name,
					toolchain,
				)
			] = [seconds, bytes];
		}
	}
	return withObservations(project, {...costs, table: {...costs.table, files}}, added);
}

/**
 * Shares a compile out among its rows by their instantiation time. The back end cannot be told apart by row, so it is
 * taken to follow the front end. The first row is left out: it is charged for everything that the rows share.
 */
function tracedRows(items: Item[], traces: Trace[], seconds: number): Observation[] {
	const timeOf = (item: Item): number =>
		sum(traces, trace => trace.tagged.get(tagOf(item.instance.id)) ?? 0);
	const [total, frontEnd] = [sum(items, timeOf), sum(traces, trace => trace.frontEndSeconds)];
	if (total === 0 || frontEnd === 0) return [];
	const firstTag = traces.flatMap(trace => [...trace.tagged.keys()])[0];
	const backEnd = sum(traces, trace => trace.backEndSeconds);
	const perTracedSecond = (seconds * (total + backEnd)) / (frontEnd + backEnd) / total;
	return [...groupBy(items, item => item.group).values()]
		.filter(row => !row.some(item => tagOf(item.instance.id) === firstTag) && sum(row, timeOf) > 0)
		.map(row => ({
			ids: row.map(item => item.instance.id),
			seconds: Number((sum(row, timeOf) * perTracedSecond).toPrecision(4)),
			isPart: true,
		}));
}
