import {HeadStart} from '../build/head-start.ts';
import {inBuildDirectory} from '../write/lock.ts';
import type {Handler} from './options.ts';
import type {BuildFlags} from './write-and-build.ts';

/** The planner's code is loaded only after ninja has had its chance to start. */
export const build: Handler<BuildFlags> = (options, targets, signal) =>
	inBuildDirectory(options, async directory => {
		// Tracing needs an environment that depends on the plan.
		const headStart = options.trace ? undefined : new HeadStart(directory, [options, targets], signal);
		try {
			return await (await import('./write-and-build.ts')).writeAndBuild(options, {targets, signal, headStart});
		} finally {
			await headStart?.cancel();
		}
	});
