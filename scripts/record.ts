// Records the real program on the demo, in tmux, as the animated SVG of the README.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {join} from 'shlex';

type Frame = {screen: string; seconds: number};

const [width, height] = [100, 20];
const [cellWidth, cellHeight, margin] = [8.4, 18, 14];
const [background, foreground] = ['#14161b', '#dcdfe4'];
const colors: Record<string, string> = {31: '#ef6b73', 32: '#8fd18a', 33: '#e8c274', 36: '#5fc4d8'};

const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-record-'));
const command = [
	process.execPath,
	path.resolve('dist/cli.js'),
	'demo',
	path.join(directory, 'tilekit'),
	'--backend',
	'cpu',
];
const tmux = async (...words: string[]): Promise<string> =>
	(await execa('tmux', ['-u', '-f', '/dev/null', '-S', path.join(directory, 'tmux'), ...words]))
		.stdout;
const frames: Frame[] = [];

async function show(seconds: number, ...keys: string[]): Promise<string> {
	if (keys.length > 0) await tmux('send-keys', ...keys);
	await sleep(900);
	const screen = await tmux('capture-pane', '-p', '-e', '-N');
	frames.push({screen, seconds});
	return screen;
}

try {
	// One build without shards gives the planner real costs, and something to improve on.
	await execa(command[0]!, [...command.slice(1), '--strategy', 'modulo', '--shards', '4']);
	await tmux('new-session', '-d', '-x', String(width), '-y', String(height), join(command));
	await sleep(1500);
	await show(2.5);
	await show(1.2, 'm');
	await show(2.5, 'm');
	for (const key of ['Down', 'Right', 'Right', 'Right', 'a']) await show(0.9, key);
	await show(2, 'o');
	await show(0.6, 'Escape');
	await show(2, 'w');
	await show(0.6, 'Enter');
	await show(0.6, 'b');
	while (!(await show(0.35)).includes('Result'));
	await show(5);
	await tmux('kill-server');
} finally {
	fs.rmSync(directory, {recursive: true});
}

function draw(screen: string): string {
	let style = {color: foreground, isBold: false, isDim: false, isInverse: false};
	const plain = style;
	const lines = screen.split('\n').flatMap((line, row) => {
		let column = 0;
		return line.split(/\x1B\[([\d;]*)m/).flatMap((piece, index) => {
			if (index % 2 === 1) {
				for (const code of piece.split(';')) {
					const changes = {
						1: {isBold: true},
						2: {isDim: true},
						7: {isInverse: true},
						22: {isBold: false, isDim: false},
						27: {isInverse: false},
						39: {color: foreground},
					};
					style =
						Number(code) === 0
							? plain
							: {
									...style,
									color: colors[code] ?? style.color,
									...changes[Number(code) as keyof typeof changes],
								};
				}
				return [];
			}
			const [left, y] = [margin + column * cellWidth, margin + row * cellHeight];
			const span = (offset: number, cells: number, name: string): string =>
				`x="${(left + offset * cellWidth).toFixed(1)}" ${name}="${(cells * cellWidth).toFixed(1)}"`;
			column += piece.length;
			const fill = style.isInverse ? background : style.color;
			const attributes = `${style.isBold ? ' font-weight="bold"' : ''}${style.isDim ? ' opacity=".55"' : ''}`;
			return [
				...(style.isInverse && piece
					? [
							`<rect ${span(0, piece.length, 'width')} y="${y}" height="${cellHeight}" fill="${style.color}"/>`,
						]
					: []),
				// Viewers differ in how they treat runs of spaces, so each run of words is placed by itself.
				...Array.from(
					piece.matchAll(/\S+(?: \S+)*/g),
					({0: words, index: offset}) =>
						`<text ${span(offset, words.length, 'textLength')} y="${y + 14}" fill="${fill}"${attributes}>${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`,
				),
			];
		});
	});
	return lines.join('');
}

const total = frames.reduce((sum, frame) => sum + frame.seconds, 0);
let clock = 0;
const groups = frames.map(({screen, seconds}, index) => {
	const keyTimes = [0, clock / total, Math.min(1, (clock += seconds) / total)]
		.map(time => time.toFixed(4))
		.join(';');
	const animation = `<animate attributeName="visibility" values="hidden;visible;hidden" keyTimes="${keyTimes}" calcMode="discrete" dur="${total.toFixed(1)}s" repeatCount="indefinite"/>`;
	return `<g visibility="${index === 0 ? 'visible' : 'hidden'}">${animation}${draw(screen)}</g>`;
});
const size = `width="${width * cellWidth + 2 * margin}" height="${height * cellHeight + 2 * margin}"`;
fs.writeFileSync(
	'media/demo.svg',
	`<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="14">\n<rect ${size} rx="8" fill="${background}"/>\n${groups.join('\n')}\n</svg>\n`,
);
