import path from 'node:path';
import {execa} from 'execa';
import {join} from 'shlex';

export const cli = path.resolve(import.meta.dirname, '../../dist/cli.js');

export const shardTui = async (...arguments_) =>
	JSON.parse((await execa(process.execPath, [cli, ...arguments_, '--json'])).stdout);

export function buildDirectoryOf(arguments_) {
	const build = arguments_[arguments_.indexOf('-B') + 1];
	if (!arguments_.includes('-B')) throw new Error('Name the configured build directory with -B.');
	return path.resolve(build);
}

export async function seconds(work) {
	const startedAt = performance.now();
	await work();
	return (performance.now() - startedAt) / 1000;
}

/** Reads a process's output, and resolves `next` at the moment that a pattern appears in what is new. */
export function listen(child) {
	let [text, check] = ['', () => {}];
	child.all.on('data', chunk => {
		text += chunk;
		check();
	});
	return (pattern, act = () => {}) =>
		new Promise(resolve => {
			text = '';
			check = () => pattern.test(text) && resolve(text);
			act();
		});
}

/** The screens in a pseudo-terminal of 80x24, through util-linux's `script`. */
export function openScreens(arguments_) {
	const command = `stty cols 80 rows 24; exec ${join([process.execPath, cli, ...arguments_])}`;
	const child = execa('script', ['-qfc', command, '/dev/null'], {
		all: true,
		buffer: false,
		reject: false,
		env: {TERM: 'xterm'},
	});
	return {child, next: listen(child), type: keys => () => child.stdin.write(keys)};
}
