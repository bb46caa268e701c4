import path from 'node:path';
import {execa} from 'execa';
import {join} from 'shlex';
import {until} from './wait.ts';

// The recording script uses this file too, and so it cannot import the test runner.
export const cli = path.resolve(import.meta.dirname, '../../dist/cli.js');

let count = 0;

export async function openTerminal(t, project, arguments_ = [], options = {}) {
	const terminal = await startTerminal(project.root, arguments_, options);
	t.teardown(terminal.close);
	return terminal;
}

/** Runs shard-tui in a tmux of its own, from a shell that then prints the exit code. */
export async function startTerminal(directory, arguments_, options = {}) {
	const {width = 80, height = 24, env = {}} = options;
	const server = ['-u', '-f', '/dev/null', '-S', `${directory}.tmux${count++}`];
	const tmux = async (...words) =>
		(await execa('tmux', [...server, ...words], {env, reject: false})).stdout;
	const size = (columns, rows) => ['-x', String(columns), '-y', String(rows)];

	const report = `echo "exit $?"; stty -a | grep -o -- '-\\?icanon'`;
	const command = `${join([process.execPath, cli, ...arguments_])}; ${report}; exec sleep 600`;
	await tmux('new-session', '-d', ...size(width, height), '-c', directory, command);

	const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
	const waitFor = (expected, ...flags) =>
		until(
			async () => {
				const text = await screen(...flags);
				return shows(text, expected) && text;
			},
			async () => `${expected} in\n${await screen(...flags)}`,
		);
	return {
		tmux,
		screen,
		waitFor,
		/** Presses the keys, all in one burst, then waits for the last argument to show. */
		async press(...keys) {
			await tmux('send-keys', '--', ...keys.slice(0, -1));
			return waitFor(keys.at(-1));
		},
		/** Waits for a frame that fills the new size, with no row wrapped. */
		async resize(columns, rows) {
			await tmux('resize-window', ...size(columns, rows));
			return waitFor(text => isWholeFrame(text, columns, rows), '-J');
		},
		close: () => tmux('kill-server'),
	};
}

function shows(text, expected) {
	if (typeof expected === 'function') return expected(text);
	return typeof expected === 'string' ? text.includes(expected) : expected.test(text);
}

/** In `text`, a row that the terminal wrapped is joined to the next, and so one is missing. */
function isWholeFrame(text, columns, rows) {
	const lines = text.split('\n').map(line => line.trimEnd());
	const body = lines.slice(1, -2);
	const isBoxed = body[0]?.startsWith('╭');
	// Text that Ink wrapped, or that overran its place, breaks a border or a title rule.
	const isIntact = line => {
		if (isBoxed && line !== '') return line.length === columns && /^[╭│╰].*[╮│╯]$/.test(line);
		return line.startsWith('──') ? line.length === columns : line.length <= columns;
	};
	return (
		lines.length === rows &&
		/^ shard-tui .*B$/.test(lines[0]) &&
		lines[0].length === columns &&
		/(?:q quit|Ctrl-u clear)$/.test(lines.at(-1)) &&
		/^(?:╭|──)/.test(body[0]) &&
		body.every(isIntact)
	);
}
