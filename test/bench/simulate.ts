// Simulates each strategy on larger machines, from the costs that a build directory has learned. It compiles nothing.
// Usage: npx tsx test/bench/simulate.ts <shard-tui options, such as -B and --only>
import {columns} from '../../source/support/text.ts';
import {shardTui} from './tool.ts';

const rows = [
	[
		'jobs',
		'balanced s',
		'bound s',
		'over bound',
		'set by',
		'unsharded s',
		'modulo 4 s',
		'modulo 16 s',
	],
];
for (const jobs of [8, 32, 128, 512]) {
	const plan = (...options) =>
		shardTui(
			'plan',
			...process.argv.slice(2),
			'--rebalance',
			'--jobs',
			String(jobs),
			'--memory',
			`${4 * jobs}G`,
			...options,
		);
	const {wallSeconds, lowerBoundSeconds, lowerBoundCause, unshardedWallSeconds} = await plan(
		'--strategy',
		'balanced',
	);
	const modulo = async shards =>
		(await plan('--strategy', 'modulo', '--shards', shards)).wallSeconds.toFixed(0);
	const excess = `${(100 * (wallSeconds / lowerBoundSeconds - 1)).toFixed(0)}%`;
	rows.push([
		String(jobs),
		wallSeconds.toFixed(0),
		lowerBoundSeconds.toFixed(0),
		excess,
		lowerBoundCause,
		unshardedWallSeconds.toFixed(0),
		await modulo('4'),
		await modulo('16'),
	]);
}
console.log(['Simulated', ...columns(rows, 'rrrrlrrr')].join('\n'));
