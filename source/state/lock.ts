import fs from 'node:fs';
import path from 'node:path';
import {type BuildDirectory, locate, requireBuild} from '../project/locate.ts';
import {readNinjaVersion} from '../project/ninja-version.ts';
import {UserError} from '../support/errors.ts';
import {assertOwnDirectory} from './manifest.ts';
import {tryLock} from './mutex.ts';

/** Runs `work` as the only shard-tui in a build directory, or in a bare source tree. */
export async function exclusively<Result>(
	place: BuildDirectory | string,
	work: () => Promise<Result>,
): Promise<Result> {
	const directory = typeof place === 'string' ? place : place.path;
	if (typeof place !== 'string') {
		assertOwnDirectory(directory);
		assertLogSurvives(place);
	}
	const release = await tryLock(directory);
	if (!release)
		throw new UserError(
			`Another shard-tui is working in ${directory}.`,
			'Wait for it, or stop it.',
		);
	try {
		return await work();
	} finally {
		await release();
	}
}

/** Takes the lock before anything is read, so that what is read stays true. */
export async function inBuildDirectory<Result>(
	options: Parameters<typeof locate>[0],
	work: (build: BuildDirectory) => Promise<Result>,
): Promise<Result> {
	const build = requireBuild(locate(options));
	return exclusively(build, () => work(build));
}

/** From 1.12 on, ninja deletes a log of another version, and then rebuilds everything. */
function assertLogSurvives({path: buildPath, ninja}: BuildDirectory): void {
	const {release, keepsLog} = readNinjaVersion(ninja);
	const log = path.join(buildPath, '.ninja_log');
	const found = fs.existsSync(log)
		? /^# ninja log v(\d+)/.exec(fs.readFileSync(log, 'latin1'))?.[1]
		: undefined;
	if (found && !keepsLog(Number(found))) {
		throw new UserError(
			`${log} is from another ninja (log version ${found}); ${ninja} ${release} would rebuild everything.`,
			`Point the build at the ninja that you use: cmake -DCMAKE_MAKE_PROGRAM=<path> ${buildPath}`,
		);
	}
}
