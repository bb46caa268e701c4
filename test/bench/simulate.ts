// Simulates each strategy on larger machines, from the costs that a build directory has learned.
// It compiles nothing.
// Usage: node test/bench/simulate.ts <shard-tui options, such as -B and --only>
import {columns} from '../../source/support/text.ts';
import {shardTui} from './tool.ts';

const gigabytesPerJob = 4;
const heading = [
	'jobs',
	'balanced s',
	'range s',
	'bound s',
	'set by',
	'plain ninja s',
	'modulo 4 s',
	'modulo 16 s',
];
const whole = seconds => seconds.toFixed(0);

async function rowFor(jobs) {
	const machine = ['--jobs', String(jobs), '--memory', `${gigabytesPerJob * jobs}G`];
	const plan = (...options) =>
		shardTui('plan', ...process.argv.slice(2), '--rebalance', ...machine, ...options);
	const modulo = async shards =>
		whole((await plan('--strategy', 'modulo', '--shards', shards)).wallSeconds);
	const balanced = await plan('--strategy', 'balanced');
	return [
		String(jobs),
		whole(balanced.wallSeconds),
		`${whole(balanced.range.low)} to ${whole(balanced.range.high)}`,
		whole(balanced.lowerBoundSeconds),
		balanced.lowerBoundCause,
		whole(balanced.unshardedWallSeconds) + (balanced.baselineExceedsMemory ? '*' : ''),
		await modulo('4'),
		await modulo('16'),
	];
}

const rows = [heading];
for (const jobs of [8, 32, 128, 512]) rows.push(await rowFor(jobs));
console.log(['Simulated', ...columns(rows, 'rrrrlrrr'), '* may run out of memory'].join('\n'));
