// Builds one selection from clean in several ways, side by side, and times each whole command.
// Usage: npm run bench -- [--runs plain,cold,second] -- <shard-tui options, such as -B and --only>
//   plain       the project's own build, by ninja alone
//   cold        shard-tui build, with no history
//   second      shard-tui build, with what the runs before it taught
//   rebalanced  the same with --rebalance, which does not weigh the price of a change
//   <n>         n shards in all
// Give it a build directory of its own: it deletes the selection's objects and the learned costs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {execa} from 'execa';
import {readCMakeCache} from '../../source/project/cmake-cache.ts';
import {sum} from '../../source/support/collections.ts';
import {columns} from '../../source/support/text.ts';
import {buildDirectoryOf, seconds, shardTui} from './tool.ts';

const {values, positionals: common} = parseArgs({
	options: {runs: {type: 'string', default: 'plain,cold,second'}},
	allowPositionals: true,
});
const build = buildDirectoryOf(common);
const log = path.join(build, '.ninja_log');

const busySeconds = () => sum(os.cpus(), ({times}) => times.user + times.nice + times.sys) / 1000;

async function clean() {
	const {outputs} = await shardTui('plan', ...common);
	for (const output of outputs) fs.rmSync(path.join(build, output), {force: true});
	return outputs;
}

async function timed(work) {
	const busyBefore = busySeconds();
	let result;
	const whole = await seconds(async () => (result = await work()));
	return {whole, cpu: busySeconds() - busyBefore, ...result};
}

async function plain() {
	await shardTui('restore', ...common);
	const outputs = await clean();
	const {jobs} = await shardTui('plan', ...common, '--strategy', 'none');
	const ninja = readCMakeCache(build).get('CMAKE_MAKE_PROGRAM');
	const {whole, cpu} = await timed(async () => {
		await execa(ninja, ['-C', build, '-j', String(jobs), ...outputs]);
	});
	return {whole, cpu, ninja: whole, compiles: outputs.length};
}

async function planned(options, beforeStart = () => {}) {
	await clean();
	const forecast = await shardTui('plan', ...common, ...options);
	beforeStart();
	return timed(async () => {
		const {wallSeconds, jobs} = await shardTui('build', ...common, ...options);
		const compiles = jobs.filter(job => job.instances > 0).length;
		return {ninja: wallSeconds, compiles, forecast};
	});
}

/** The plain objects and their lines in ninja's log are history too. Returns what puts them back. */
async function forgetHistory() {
	await shardTui('restore', ...common);
	fs.rmSync(path.join(build, 'shard-tui'), {recursive: true, force: true});
	const {outputs} = await shardTui('plan', ...common);
	// Planning has run the preprocessor, which a first build must pay for too.
	const forgetExpansions = () =>
		fs.rmSync(path.join(build, 'shard-tui'), {recursive: true, force: true});
	const built = outputs.filter(output => fs.existsSync(path.join(build, output)));
	const move = (output, from, to) =>
		fs.renameSync(path.join(build, output + from), path.join(build, output + to));
	const lines = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split(/(?<=\n)/) : [];
	const linesOf = names => lines.filter(line => names.includes(line.split('\t')[3]));
	for (const output of built) move(output, '', '.aside');
	const hidden = new Set(linesOf(outputs));
	if (hidden.size > 0) fs.writeFileSync(log, lines.filter(line => !hidden.has(line)).join(''));

	// With them back, `verify --original` has nothing to compile.
	const putBack = () => {
		const swapped = built.filter(output => !fs.existsSync(path.join(build, output)));
		for (const output of swapped) move(output, '.aside', '');
		for (const output of built) fs.rmSync(path.join(build, `${output}.aside`), {force: true});
		fs.appendFileSync(log, linesOf(swapped).join(''));
	};
	return {forgetExpansions, putBack};
}

let history;
async function cold() {
	history = await forgetHistory();
	return planned([], history.forgetExpansions);
}

const ways = {plain, cold, second: () => planned([]), rebalanced: () => planned(['--rebalance'])};
const rounded = value => value?.toFixed(1) ?? '';

const rows = [
	[
		'run',
		'compiles',
		'command s',
		'ninja s',
		'CPU s',
		'forecast s',
		'its range',
		'forecast of plain',
	],
];
for (const run of values.runs.split(',')) {
	const measure = ways[run] ?? (() => planned(['--shards', run]));
	const {compiles, whole, ninja, cpu, forecast = {}} = await measure();
	const {wallSeconds, range, unshardedWallSeconds} = forecast;
	const times = [whole, ninja, cpu, wallSeconds].map(rounded);
	const shownRange = range ? `${rounded(range.low)}-${rounded(range.high)}` : '';
	rows.push([run, String(compiles), ...times, shownRange, rounded(unshardedWallSeconds)]);
	console.error(rows.at(-1).join('  '));
}
history?.putBack();
console.log(columns(rows, 'lrrrrrrr').join('\n'));
