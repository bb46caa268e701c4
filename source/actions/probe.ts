import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {join} from 'shlex';
import {runNinja} from '../build/ninja.ts';
import {probeJobs} from '../plan/probe.ts';
import type {Compile, Job} from '../plan/types.ts';
import {compilerEnvironment} from '../project/flags.ts';
import {requireBuild} from '../project/locate.ts';
import {partsOf} from '../state/reconcile.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {interrupted} from '../support/run.ts';
import {saveCosts} from '../workspace/costs.ts';
import {learn} from '../workspace/learn.ts';
import type {Planning} from '../workspace/planning.ts';

/**
 * Times a few tiny shards of the largest lists, outside the build. Returns how many it compiled.
 */
export async function probeCosts(planning: Planning, signal: AbortSignal): Promise<number> {
	const {project, workload, dropped, limits} = planning;
	const {ninja} = requireBuild(project);
	using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'shard-tui-probe-'));
	const directory = fs.realpathSync(scratch.path);
	const compiles = probeJobs(workload.families).flatMap((job, index) =>
		writeProbe(job, path.join(directory, `probe${index}`), dropped.ids),
	);
	fs.writeFileSync(path.join(directory, 'build.ninja'), renderBuildFile(compiles));
	const env = compiles[0] && compilerEnvironment(compiles[0].command.flags);
	const run = await runNinja(
		{path: directory, ninja},
		{targets: [], env, jobs: limits.jobs, signal},
	);
	if (run.status === 'interrupted') throw interrupted();
	if (run.status === 'failed') throw probeFailure(run.failures.map(({message}) => message));

	const measured = compiles.flatMap(compile => {
		const sampled = run.sampler.jobs.get(compile.command.output);
		return sampled ? [{compile, sampled}] : [];
	});
	saveCosts(project, learn(planning, measured));
	return compiles.length;
}

/**
 * `stem` is the file's path without its extension. A source that is not compiled gives no probe.
 */
function writeProbe(job: Job, stem: string, dropped: ReadonlySet<string>): Compile[] {
	const source = job.items[0]?.source;
	const original = source?.commands[0];
	if (!source || !original) return [];
	const file = stem + path.extname(original.file);
	const context = {directory: path.dirname(file), dropped};
	fs.writeFileSync(file, source.renderShard(partsOf(job.items), context));
	return [{job, name: file, command: {...original, file, output: `${file}.o`}}];
}

function renderBuildFile(compiles: Compile[]): string {
	const edges = compiles.map(({command: {flags, file, output}}) => {
		const compile = join([...flags.words, '-c', file, '-o', output]);
		const line = `${join(['cd', flags.directory])} && ${compile}`;
		return `build ${path.basename(output)}: compile\n  line = ${line.replaceAll('$', '$$$$')}\n`;
	});
	return `rule compile\n  command = $line\n${edges.join('')}`;
}

const probeFailure = (messages: string[]): UserError =>
	new UserError(
		['A probe did not compile:', ...messages.slice(0, 1)].join('\n'),
		'Build any headers that the project generates, then probe again.',
		exitCodes.failed,
	);
