import {Box, render, Text} from 'ink';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Ending} from './app.tsx';
import {Logo} from './components/logo.tsx';
import {KeyStream} from './key-stream.ts';
import type {WatchRequest} from './state.ts';

export type ScreensRequest = {project: ProjectOptions; rebalance?: boolean; watch?: WatchRequest};

/** Draws a first frame before it loads the planner or the project. */
export async function start(request: ScreensRequest, signal: AbortSignal): Promise<Ending> {
	const splash = (
		<Box columnGap={1}>
			<Logo />
			<Text>Reading the lists...</Text>
		</Box>
	);
	const ink = render(splash, {
		stdin: new KeyStream(process.stdin),
		alternateScreen: true,
		incrementalRendering: true,
		interactive: true,
		exitOnCtrlC: false,
		patchConsole: false,
		maxFps: 120,
	});
	try {
		await ink.waitUntilRenderFlush();
		const {App, openSession} = await import('./app.tsx');
		const exited = ink.waitUntilExit();
		const initial = openSession(request.project, request.rebalance ?? false);
		ink.rerender(<App initial={initial} watch={request.watch} signal={signal} />);
		return (await exited) as Ending;
	} finally {
		ink.unmount();
	}
}
