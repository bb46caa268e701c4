import {setImmediate} from 'node:timers/promises';

/** Long work that yields now and then, so that the screens can run it between key presses. */
export type Steps<Result> = Generator<void, Result>;

export function finish<Result>(steps: Steps<Result>): Result {
	for (;;) {
		const step = steps.next();
		if (step.done) return step.value;
	}
}

const sliceMilliseconds = 2;

/** Undefined once the signal has fired. */
export async function finishInSlices<Result>(
	steps: Steps<Result>,
	signal: AbortSignal,
): Promise<Result | undefined> {
	for (await setImmediate(); !signal.aborted; await setImmediate()) {
		for (const end = performance.now() + sliceMilliseconds; performance.now() < end;) {
			const step = steps.next();
			if (step.done) return step.value;
		}
	}
	return undefined;
}
