// The entry point of the build step. It is bundled alone and copied into the build directory.

import {keepVariable, regenerate} from './overlay/regenerate.ts';
import {openBuild} from './project/locate.ts';
import {readStoredPlan} from './state/stored-plan.ts';
import {describeError, UserError} from './support/errors.ts';
import {realPath} from './support/files.ts';
import {printable} from './support/text.ts';

/** Tells regenerate.cmake that the build file is behind the plan. Any other failure makes it build the originals. */
const mustRunAgain = 3;

try {
	const buildPath = realPath(process.argv[2]!);
	const plan = readStoredPlan(buildPath);
	const build = plan && openBuild(buildPath, plan.root);
	if (!plan || !build) throw new UserError('The plan is missing.', 'Run shard-tui write.');
	const {notices, isBuildFileBehind} = await regenerate(
		build,
		plan,
		process.env[keepVariable]?.split(' ') ?? [],
	);
	for (const notice of notices) console.log(printable(`shard-tui: ${notice}`));
	if (isBuildFileBehind) process.exitCode = mustRunAgain;
} catch (error) {
	console.error(printable(`shard-tui: ${describeError(error)}`));
	process.exitCode = 1;
}
