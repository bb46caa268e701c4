import {useApp} from 'ink';
import {useEffect, useEffectEvent} from 'react';

type Work = (signal: AbortSignal) => Promise<void>;

/**
 * Runs `work` for each new `subject`, once the frame is on the screen, so that no key waits for it.
 * Another subject, or none, stops it.
 */
export function useBackground(
	subject: unknown,
	work: Work,
	onError: (error: unknown) => void,
): void {
	const {waitUntilRenderFlush} = useApp();
	const start = useEffectEvent(async (signal: AbortSignal) => {
		try {
			await waitUntilRenderFlush();
			if (!signal.aborted) await work(signal);
		} catch (error) {
			if (!signal.aborted) onError(error);
		}
	});
	useEffect(() => {
		if (!subject) return;
		const controller = new AbortController();
		void start(controller.signal);
		return () => controller.abort();
	}, [subject]);
}
