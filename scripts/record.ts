// Records the real program on the demo, in tmux: the README's animation and the manual's pictures.
// Usage: npm run media [-- --backend cuda|hip|cpu]. The times in them are this machine's.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseArgs} from 'node:util';
import {execa} from 'execa';
import {cli, startTerminal} from '../test/helpers/terminal.ts';
import {drawAnimation, type Frame} from './record/svg.ts';

const size = {width: 100, height: 30};
const buildFrames = 14;

const {backend} = parseArgs({options: {backend: {type: 'string', default: 'cpu'}}}).values;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-record-'));
const demo = path.join(scratch, 'tilekit');
const frames: Frame[] = [];
const pictures = new Map<string, string>();

try {
	await timeOriginalBuild();
	// With CI or NO_COLOR set, the screens would have no colour.
	const env = {FORCE_COLOR: '1', NO_COLOR: ''};
	const terminal = await startTerminal(demo, [], {...size, env});
	await tour(terminal).finally(terminal.close);
} finally {
	fs.rmSync(scratch, {recursive: true});
}
save('demo', frames);
for (const [name, screen] of pictures) save(name, [{screen, seconds: 1}]);

/** One build without shards, so that the comparison is with measured times. */
async function timeOriginalBuild(): Promise<void> {
	console.log('Building the demo as it is');
	const plainly = ['--backend', backend, '--strategy', 'none', '--no-lean'];
	await execa(process.execPath, [cli, 'demo', demo, ...plainly]);
	await execa('ninja', ['-C', path.join(demo, 'build'), '-t', 'clean']);
	// This forgets the two choices, and keeps the measurements.
	await execa(process.execPath, [cli, 'restore', '-C', demo]);
}

async function tour(terminal: Awaited<ReturnType<typeof startTerminal>>): Promise<void> {
	const capture = (): Promise<string> => terminal.screen('-e', '-N');
	const show = async (keys: string[], expected: RegExp, seconds: number, picture?: string) => {
		await terminal.press(...keys, expected);
		await terminal.waitFor(text => !/planning…|Expanding/.test(text));
		const screen = await capture();
		frames.push({screen, seconds});
		if (picture) pictures.set(picture, screen);
	};

	console.log('Recording the planner');
	await show([], /whole build/, 4, 'planner');
	await show(['Enter'], /list, by time/, 2.5, 'lists');
	const lines = (await terminal.screen()).split('\n');
	const rowOf = (text: string): number => lines.findIndex(line => line.includes(text));
	const toGemm = Array.from({length: rowOf('gemm_tiles ') - rowOf('›')}, () => 'Down');
	await show(toGemm, /›gemm_tiles/, 1.2);
	await show(['Enter'], /line +cost/, 3, 'instances');
	await show(['Escape'], /list, by time/, 0.6);
	await show(['+'], /‹ \d+ ›/, 1.5);
	await show(['a'], /all automatic/, 1);
	await show(['Escape', 'o'], /Space turns off/, 2.5, 'options');
	await show(['Escape'], /whole build/, 1);

	console.log('Recording the build');
	await terminal.press('b', /Running now/);
	const building = [];
	for (let screen = await capture(); screen.includes('Running now'); screen = await capture()) {
		building.push(screen);
		await sleep(1000);
	}
	const step = Math.ceil(building.length / buildFrames);
	const kept = building.filter((_, index) => index % step === 0);
	frames.push(...kept.map(screen => ({screen, seconds: 0.4})));
	pictures.set('build', building[Math.floor(building.length * 0.6)]);
	await show([], /What you got +Built in/, 6, 'result');
	console.log(await terminal.screen());
}

function save(name: string, shown: Frame[]): void {
	fs.writeFileSync(
		path.join(import.meta.dirname, '../media', `${name}.svg`),
		drawAnimation(shown, size),
	);
}
