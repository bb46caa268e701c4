// Times the commands that compile nothing, and the screens. It changes nothing in the project.
// Usage: node test/bench/commands.ts [--screens] <shard-tui options, such as -B>
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {median} from '../../source/support/collections.ts';
import {columns} from '../../source/support/text.ts';
import {cli, openScreens, seconds} from './tool.ts';

const common = process.argv.slice(2).filter(word => word !== '--screens');
const commands = [
	['--help'],
	['list'],
	['plan', '--rebalance'],
	['write', '--dry-run'],
	['report'],
];
const [enter, escape, left, right] = ['\r', '\x1B', '\x1B[D', '\x1B[C'];
/** Ink ends each frame with this. */
const endOfFrame = /\x1B\[\?2026l/;
const presses = 60;

/** Each is the keys that lead to a screen, those that are timed there, and those that lead back. */
const scenes = {
	'move among targets': [[], [...'jjjkkk'], []],
	'move among lists': [[enter], [...'jjjkkk'], [escape]],
	"change a list's count": [[enter], [...'+++--a'], [escape]],
	'move among instances': [
		[enter, enter],
		['j', right, 'k', left],
		[escape, escape],
	],
	'open the lists': [[], [enter, escape], []],
	'open the grid': [[], ['o', escape], []],
};

const milliseconds = time => (time * 1000).toFixed(0);

if (!process.argv.includes('--screens')) {
	const rows = [['command', 'median ms', 'peak MB']];
	for (const command of commands) rows.push(await timeCommand(command));
	console.log(`${columns(rows, 'lrr').join('\n')}\n`);
}
console.log(columns(await timeScreens(), 'lrr').join('\n'));

async function timeCommand(command) {
	const times = [];
	let result;
	const run = async () => {
		const words = ['-f', '%M', process.execPath, cli, ...command, ...common];
		result = await execa('time', words, {reject: false});
	};
	while (times.length < 5) times.push(await seconds(run));
	if (result.failed) return [command.join(' '), '-', '-'];
	const kilobytes = Number(result.stderr.split('\n').at(-1));
	return [command.join(' '), milliseconds(median(times)), (kilobytes / 1024).toFixed(0)];
}

async function timeScreens() {
	const [firstFrames, planners] = [[], []];
	const open = async () => {
		const startedAt = performance.now();
		const screens = openScreens(common);
		await screens.next(/shard-tui/);
		firstFrames.push((performance.now() - startedAt) / 1000);
		await screens.next(/quit/);
		planners.push((performance.now() - startedAt) / 1000);
		return screens;
	};
	const close = async ({type, child}) => {
		type('q')();
		await child;
	};
	while (planners.length < 4) await close(await open());

	// The keys start while the full plan is still being searched, as a user's would.
	const screens = await open();
	const rows = [
		['screens, at 80x24', 'median ms', '95th percentile'],
		['first frame', milliseconds(median(firstFrames)), ''],
		['planner', milliseconds(median(planners)), ''],
	];
	for (const [name, scene] of Object.entries(scenes)) {
		const times = (await timeKeys(screens, ...scene)).sort((a, b) => a - b);
		const slow = times[Math.floor(0.95 * times.length)];
		rows.push([`key: ${name}`, milliseconds(median(times)), milliseconds(slow)]);
	}
	await close(screens);
	return rows;
}

/** From a key to the end of the next frame. The pauses vary, so that keys meet the planner at work. */
async function timeKeys({next, type}, before, keys, after) {
	const press = async (key, pause) => {
		const time = await seconds(() => Promise.race([next(endOfFrame, type(key)), sleep(2000)]));
		await sleep(pause);
		return time;
	};
	for (const key of before) await press(key, 300);
	const times = [];
	for (let index = 0; index < presses; index++) {
		const key = keys[index % keys.length];
		const time = await press(key, 60 + 50 * (index % 5));
		// Ink waits to tell Esc from the start of a sequence.
		if (key !== escape) times.push(time);
	}
	for (const key of after) await press(key, 300);
	return times;
}
