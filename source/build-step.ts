// The entry point of the build steps. It is bundled alone and copied into the build directory.

import {checkShards} from './overlay/steps/check.ts';
import {declareLists} from './overlay/steps/declare.ts';
import {generateShards} from './overlay/steps/generate.ts';
import {outcomes, requireStoredPlan, type StepResult} from './overlay/steps/update.ts';
import {openBuild, requireBuild} from './project/locate.ts';
import {assertOwnDirectory} from './state/manifest.ts';
import {describeError, exitCodes} from './support/errors.ts';
import {realPath} from './support/files.ts';
import {printable} from './support/text.ts';

function runStep([directory = '.', step, target = '']: string[]): Promise<StepResult> {
	const buildPath = realPath(directory);
	assertOwnDirectory(buildPath);
	const plan = requireStoredPlan(buildPath);
	const build = requireBuild({root: plan.root, buildPath, build: openBuild(buildPath, plan.root)});
	if (step === 'declare') return declareLists(build, plan);
	return step === 'check' ? checkShards(build, plan, target) : generateShards(build, plan, target);
}

try {
	const {outcome, notices} = await runStep(process.argv.slice(2));
	for (const notice of notices) console.log(printable(`shard-tui: ${notice}`));
	process.exitCode = outcomes[outcome];
} catch (error) {
	console.error(printable(`shard-tui: ${describeError(error)}`));
	process.exitCode = exitCodes.failed;
}
