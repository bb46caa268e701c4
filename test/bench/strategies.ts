// Builds one selection from clean under each strategy, side by side.
// Usage: npm run bench -- [--runs cold,learned,none,2,4,16] -- <shard-tui options, such as -B and --only>
// It deletes the selection's objects and sets the build directory's learned costs aside while it runs.
// `cold` is cold only if ninja's log has no compile of the selection's own files.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {columns, formatBytes, formatPercent} from '../../source/support/text.ts';
import {buildDirectoryOf, shardTui} from './tool.ts';

const {values, positionals: common} = parseArgs({
	options: {runs: {type: 'string', default: 'cold,learned,none,2,4,16'}},
	allowPositionals: true,
});
const build = buildDirectoryOf(common);
const costs = path.join(build, 'shard-tui/costs.json');

const busySeconds = () =>
	os.cpus().reduce((total, {times}) => total + times.user + times.nice + times.sys, 0) / 1000;

function middle(numbers) {
	const sorted = numbers.toSorted((a, b) => a - b);
	return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function strategyOf(run) {
	if (run === 'none') return ['--strategy', 'none'];
	if (/^\d+$/.test(run)) return ['--strategy', 'modulo', '--shards', run];
	return ['--strategy', 'balanced', '--rebalance'];
}

async function measure(run) {
	const startedAt = performance.now();
	await shardTui('write', ...common, ...strategyOf(run));
	const writeSeconds = (performance.now() - startedAt) / 1000;
	const {outputs} = await shardTui('plan', ...common);
	for (const output of outputs) fs.rmSync(path.join(build, output), {force: true});

	const [busyBefore, {wallSeconds: predicted}] = [busySeconds(), await shardTui('plan', ...common)];
	const {wallSeconds, jobs, memory} = await shardTui(
		'build',
		...common,
		...(run === 'traced' ? ['--trace'] : []),
	);
	const cpu = jobs.reduce((total, job) => total + (job.cpuSeconds ?? job.seconds), 0);
	const shards = jobs.filter(job => job.instances > 0);
	const error = (guess, truth) =>
		formatPercent(middle(shards.map(job => Math.abs(guess(job) / truth(job) - 1))));
	return [
		/^\d+$/.test(run) ? `modulo ${run}` : run,
		String(shards.length),
		wallSeconds.toFixed(1),
		predicted.toFixed(1),
		cpu.toFixed(0),
		formatBytes(Math.max(0, ...memory)),
		error(
			job => job.predictedSeconds,
			job => job.seconds,
		),
		error(
			job => job.predictedBytes,
			job => job.peakBytes,
		),
		writeSeconds.toFixed(1),
		// Ninja, shard-tui, and anything else that ran meanwhile: a large figure means that the run was disturbed.
		(busySeconds() - busyBefore - cpu).toFixed(0),
	];
}

const runs = values.runs.split(',');
const setAside = runs.includes('cold') && fs.existsSync(costs);
if (setAside) fs.renameSync(costs, `${costs}.aside`);
try {
	const rows = [
		[
			'run',
			'files',
			'wall s',
			'predicted s',
			'CPU s',
			'peak',
			'time error',
			'memory error',
			'write s',
			'other CPU s',
		],
	];
	for (const run of runs) {
		rows.push(await measure(run));
		console.error(rows.at(-1).join('  '));
	}
	console.log(columns(rows, 'lrrrrrrrrr').join('\n'));
} finally {
	if (setAside) fs.renameSync(`${costs}.aside`, costs);
}
