import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {join} from 'shlex';
import {runNinja} from '../build/ninja.ts';
import {shardJob} from '../plan/jobs.ts';
import type {Compile, Family, Item} from '../plan/types.ts';
import {compilerEnvironment} from '../project/flags.ts';
import {requireBuild} from '../project/locate.ts';
import {partsOf} from '../state/reconcile.ts';
import {descending, groupBy, sum} from '../support/collections.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {interrupted} from '../support/run.ts';
import {saveCosts} from '../workspace/costs.ts';
import {learn} from '../workspace/learn.ts';
import type {Planning} from '../workspace/planning.ts';

const familiesProbed = 3;

/** One instance, one row at every call, and several rows at one call: enough to tell the three costs apart. */
function samplesOf({items}: Family): Item[][] {
	const rows = [...groupBy(items, item => item.group).values()];
	const spread = [...new Set([0.2, 0.5, 0.8].map(place => rows[Math.floor(place * rows.length)]!))];
	const middle = spread[spread.length >> 1]!;
	return [[middle[0]!], middle, spread.map(row => row[0]!)].filter(
		(sample, index) => index === 0 || sample.length > 1,
	);
}

/** Times a few tiny shards of the largest unmeasured lists, outside the build. Returns how many it compiled. */
export async function probeCosts(planning: Planning, signal: AbortSignal): Promise<number> {
	const build = requireBuild(planning.project);
	const unmeasured = planning.workload.families.filter(
		family => family.setup.basis !== 'measured' && family.items.length > 0,
	);
	const families = descending(unmeasured, family => sum(family.whole, job => job.seconds)).slice(
		0,
		familiesProbed,
	);
	const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-probe-')));
	try {
		const compiles = families
			.flatMap(family => samplesOf(family).map(items => shardJob(family, items)))
			.map((job, index): Compile => {
				const {source} = job.items[0]!;
				const original = source.commands[0]!;
				const file = path.join(directory, `probe${index}${path.extname(original.file)}`);
				const text = source.renderShard(partsOf(job.items), {
					directory,
					dropped: planning.dropped.ids,
				});
				fs.writeFileSync(file, text);
				return {job, name: file, command: {...original, file, output: `${file}.o`}};
			});
		const edges = compiles.map(({command: {flags, file, output}}) => {
			const command = `${join(['cd', flags.directory])} && ${join([...flags.words, '-c', file, '-o', output])}`;
			return `build ${path.basename(output)}: compile\n  line = ${command.replaceAll('$', '$$$$')}\n`;
		});
		fs.writeFileSync(
			path.join(directory, 'build.ninja'),
			`rule compile\n  command = $line\n${edges.join('')}`,
		);
		const {status, failures, sampler} = await runNinja(
			{path: directory, ninja: build.ninja},
			{
				targets: [],
				env: compiles[0] && compilerEnvironment(compiles[0].command.flags),
				jobs: planning.limits.jobs,
				signal,
			},
		);
		if (status === 'interrupted') throw interrupted();
		if (status === 'failed')
			throw new UserError(
				`A probe did not compile:\n${failures[0]!.message}`,
				'Build any headers that the project generates, then probe again.',
				exitCodes.failed,
			);
		saveCosts(
			planning.project,
			learn(
				planning,
				compiles.flatMap(compile =>
					sampler.jobs.has(compile.command.output)
						? [{compile, sampled: sampler.jobs.get(compile.command.output)!}]
						: [],
				),
			),
		);
		return compiles.length;
	} finally {
		fs.rmSync(directory, {recursive: true, force: true});
	}
}
