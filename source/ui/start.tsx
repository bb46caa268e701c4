import {render, Text, useApp, useInput, useWindowSize} from 'ink';
import {type ReactElement, useEffect, useSyncExternalStore} from 'react';
import {exitCodes} from '../support/errors.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Controller} from './controller.tsx';
import {namesOfKeys} from './keys.ts';
import type {Terminal} from './session.ts';
import {Store, type WatchRequest} from './state.ts';

export type ScreensRequest = {project: ProjectOptions; rebalance?: boolean; watch?: WatchRequest};

const smallest = {width: 72, height: 16};

type Host = {
	controller?: Controller;
	connect: (suspend: Terminal['suspend']) => void;
	press: (key: string) => void;
};

function App({store, host}: {readonly store: Store; readonly host: Host}): ReactElement {
	const state = useSyncExternalStore(store.subscribe, () => store.state);
	const {columns: width, rows: height} = useWindowSize();
	const {suspendTerminal} = useApp();
	useEffect(() => host.connect(suspendTerminal), [host, suspendTerminal]);
	useInput((input, key) => {
		for (const name of namesOfKeys(input, key)) host.press(name);
	});
	if (width < smallest.width || height < smallest.height) {
		return (
			<Text>{`This window is ${width}x${height}; shard-tui needs ${smallest.width}x${smallest.height}.`}</Text>
		);
	}
	return (
		host.controller?.draw(state, {width, height}) ?? (
			<Text>{' shard-tui   Reading the lists…'}</Text>
		)
	);
}

/** Draws a first frame before it loads the planner or the project. */
export async function start(
	request: ScreensRequest,
	signal: AbortSignal,
): Promise<{exitCode: number; summary: string[]}> {
	const store = new Store();
	let isInterrupted = false;
	let end: (error?: Error) => void;
	const ended = new Promise<Error | undefined>(resolve => {
		end = resolve;
	});
	const interrupt = (): void => {
		isInterrupted = true;
		end();
	};
	const terminal: Terminal = {
		size: () => ({width: process.stdout.columns, height: process.stdout.rows}),
		exit: error => end(error),
		suspend: work => work(),
	};
	const host: Host = {
		connect(suspend) {
			terminal.suspend = suspend;
		},
		press(key) {
			if (key === 'Ctrl-c') interrupt();
			// Raw mode keeps the terminal from stopping the process group itself.
			else if (key === 'Ctrl-z') void terminal.suspend(async () => void process.kill(0, 'SIGTSTP'));
			else host.controller?.press(key);
		},
	};
	signal.addEventListener('abort', interrupt);
	const app = render(<App store={store} host={host} />, {
		alternateScreen: true,
		incrementalRendering: true,
		interactive: true,
		exitOnCtrlC: false,
		patchConsole: false,
		maxFps: 120,
	});
	app.waitUntilExit().then(() => end(), end!);
	let closed: Awaited<ReturnType<Controller['close']>> | undefined;
	try {
		await app.waitUntilRenderFlush();
		host.controller = (await import('./controller.tsx')).createController(
			store,
			terminal,
			request.project,
			request.rebalance ?? false,
			request.watch,
		);
		store.update({});
		const error = await ended;
		if (error) throw error;
	} finally {
		closed = await host.controller?.close();
		app.unmount();
	}
	const exitCode = isInterrupted
		? exitCodes.interrupted
		: closed?.failed
			? exitCodes.failed
			: exitCodes.done;
	return {exitCode, summary: closed?.summary ?? []};
}
