import {execa} from 'execa';
import {join} from 'shlex';
import {cli} from './tools.ts';
import {until} from './wait.ts';

let count = 0;

/** Runs shard-tui in a tmux of its own, from a shell that then prints the exit code. */
export async function openTerminal(
	t,
	project,
	arguments_ = [],
	{width = 80, height = 24, env = {}, node = process.execPath} = {},
) {
	const socket = `${project.root}.tmux${count++}`;
	const tmux = async (...words) =>
		(await execa('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words], {env, reject: false}))
			.stdout;
	const command = `${join([node, cli, ...arguments_])}; echo "exit $?"; stty -a | grep -o -- '-\\?icanon'; exec sleep 600`;
	await tmux(
		'new-session',
		'-d',
		'-x',
		String(width),
		'-y',
		String(height),
		'-c',
		project.root,
		command,
	);
	t.teardown(() => tmux('kill-server'));
	const screen = (...options) => tmux('capture-pane', '-p', ...options);
	const waitFor = pattern =>
		until(
			async () => {
				const text = await screen();
				return (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text)) && text;
			},
			async () => `${pattern} in\n${await screen()}`,
		);
	return {
		tmux,
		screen,
		waitFor,
		/** Presses the keys, then waits for the last argument to show. */
		async press(...keys) {
			await tmux('send-keys', ...keys.slice(0, -1));
			return waitFor(keys.at(-1));
		},
	};
}
