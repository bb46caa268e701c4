import type {Traces} from '../../build/tracing.ts';
import {CostModel} from '../../cost/model.ts';
import {describeInstance, placeOf} from '../../lists/describe.ts';
import type {Compile} from '../../plan/types.ts';
import {toolchainReader} from '../../project/toolchain.ts';
import type {BuildRecord} from '../../state/history.ts';
import {descending, minBy} from '../../support/collections.ts';
import {saveCosts} from '../../workspace/costs.ts';
import {learn, type Measured} from '../../workspace/learn.ts';
import type {Planning} from '../../workspace/planning.ts';
import type {Attempts} from './attempts.ts';

/** The planned compiles that ran to their end, as they were planned. */
export function measuredIn(
	{runs, halved}: Attempts,
	compiles: ReadonlyMap<string, Compile>,
): Measured[] {
	return runs.flatMap(({finished, sampler}) =>
		finished.flatMap(({output}) => {
			const compile = compiles.get(output);
			const sampled = sampler.jobs.get(output);
			return compile && sampled && !halved.has(compile.name) ? {compile, sampled} : [];
		}),
	);
}

/** Saves what the build showed of the costs, and gives its dearest rows. */
export function learnFromAttempts(
	planning: Planning,
	attempts: Attempts,
	compiles: ReadonlyMap<string, Compile>,
	traces: Traces | undefined,
): BuildRecord['instances'] {
	const measured = measuredIn(attempts, compiles).map(entry => ({
		...entry,
		traces: traces?.byOutput.get(entry.compile.command.output),
	}));
	const startupSeconds = startupSecondsOf(attempts);
	const costs = learn(planning, measured);
	if (measured.some(({sampled}) => sampled.didCompile))
		saveCosts(planning.project, {...costs, startupSeconds: startupSeconds ?? costs.startupSeconds});
	return dearestInstances(
		planning,
		new CostModel(costs.table),
		measured.map(({compile}) => compile),
	);
}

/** Until ninja's first job. Undefined where it had to reconfigure first. */
function startupSecondsOf({runs: [first]}: Attempts): number | undefined {
	if (!first || first.finished.some(({output}) => output === 'build.ninja')) return undefined;
	const firstJob = minBy(first.sampler.jobs.values(), job => job.firstSeen);
	return firstJob && Number(firstJob.firstSeen.toFixed(1));
}

const instancesKept = 20;

/** By what each adds to a shard that lacks its row, for one architecture. */
function dearestInstances(
	{project}: Planning,
	model: CostModel,
	compiled: Compile[],
): BuildRecord['instances'] {
	const toolchainOf = toolchainReader(project.build);
	const rows = new Map(
		compiled.flatMap(({job, command}) =>
			job.items.map(
				item =>
					[item.group, {...item, toolchain: toolchainOf(command.flags, command.file)}] as const,
			),
		),
	);
	const priced = Array.from(rows.values(), ({instance, source, toolchain}) => {
		const {seconds, basis} = model.row('group', instance, source, toolchain);
		return {
			name: describeInstance(instance),
			place: placeOf(project.root, instance),
			seconds: seconds + model.row('instance', instance, source, toolchain).seconds,
			basis,
		};
	});
	return descending(priced, ({seconds}) => seconds).slice(0, instancesKept);
}
