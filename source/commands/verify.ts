import {type VerifyRequest, verify as verifyBuild} from '../actions/verify.ts';
import {exitCodes} from '../support/errors.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

export const verify: Handler<Pick<VerifyRequest, 'run' | 'manifest' | 'original'>> = async (
	options,
	targets,
	signal,
) => {
	const {ok, lines, details} = await verifyBuild(projectOptions(options), {
		...options,
		...progressOf(signal),
		targets,
	});
	if (options.json) printJson({ok, ...details});
	else print(...lines);
	return ok ? exitCodes.done : exitCodes.failed;
};
