// Times the commands that compile nothing, and the screens. It changes nothing in the project.
// Usage: npx tsx test/bench/commands.ts <shard-tui options, such as -B>
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {median} from '../../source/support/collections.ts';
import {columns} from '../../source/support/text.ts';
import {cli, openScreens, seconds} from './tool.ts';

const common = process.argv.slice(2);
const milliseconds = time => (time * 1000).toFixed(0);
const rows = [['', 'ms', 'peak MB']];

for (const command of [
	['--help'],
	['list'],
	['plan', '--rebalance'],
	['write', '--dry-run'],
	['report'],
]) {
	const runs = [];
	let result;
	while (runs.length < 5)
		runs.push(
			await seconds(
				async () =>
					(result = await execa(
						'time',
						['-f', '%M', process.execPath, cli, ...command, ...common],
						{reject: false},
					)),
			),
		);
	rows.push([
		command.join(' '),
		...(result.failed
			? ['-', '-']
			: [milliseconds(median(runs)), (Number(result.stderr.split('\n').at(-1)) / 1024).toFixed(0)]),
	]);
}

const startedAt = performance.now();
const {child, next, type} = openScreens(common);
for (const [name, pattern] of [
	['first frame', /shard-tui/],
	['planner', /quit/],
]) {
	await next(pattern);
	rows.push([name, (performance.now() - startedAt).toFixed(0), '']);
}
for (const [name, keys] of [
	['move', 'jjjkkk'],
	['change a count', '+++--a'],
	['open and leave the grid', 'o\x1B'],
]) {
	const times = [];
	if (name === 'change a count') await next(/›/, type('j'));
	for (let press = 0; press < 54; press++) {
		const key = keys[press % keys.length];
		const time = await seconds(() => Promise.race([next(/\x1B\[\?2026l/, type(key)), sleep(2000)]));
		// Ink waits to tell Esc from the start of a sequence.
		if (key !== '\x1B') times.push(time);
		await sleep(60 + 50 * (press % 5));
	}
	rows.push([
		`key, 95th percentile: ${name}`,
		milliseconds(times.sort((a, b) => a - b)[Math.floor(0.95 * times.length)]),
		'',
	]);
}
type('q')();
await child;
console.log(columns(rows, 'lrr').join('\n'));
