import {setImmediate} from 'node:timers/promises';

/*
Node runs a signal handler only between two pieces of synchronous work, so a handler that is always
installed makes a long computation deaf to Ctrl-C. These signals therefore keep their default, which
ends the process at once, except while there is something to clean up.
*/

const signalNames = ['SIGINT', 'SIGTERM', 'SIGHUP'];

let controller: AbortController | undefined;

/** For the command line. The signal fires on an interrupt that `catchingInterrupts` has caught. */
export function listenForInterrupts(): AbortSignal {
	const own = new AbortController();
	controller = own;
	// The reader has gone, as after `| head`, or the terminal was closed.
	for (const stream of [process.stdout, process.stderr]) stream.on('error', () => own.abort());
	return own.signal;
}

/** While `work` runs, an interrupt fires the command's signal, and `work` must stop by itself. */
export async function catchingInterrupts<Result>(
	work: () => Promise<Result> | Result,
): Promise<Result> {
	const own = controller;
	if (!own) return work();

	const abort = (): void => own.abort();
	for (const name of signalNames) process.on(name, abort);
	try {
		return await work();
	} finally {
		await deliverPendingSignals();
		// Launchers such as npx send the signal a second time, which must not cut the clean-up short.
		if (!own.signal.aborted) for (const name of signalNames) process.off(name, abort);
	}
}

/** Signals are read in the event loop's poll phase, and there is one between two immediates. */
async function deliverPendingSignals(): Promise<void> {
	await setImmediate();
	await setImmediate();
}
