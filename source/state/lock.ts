import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {type BuildDirectory, locate, requireBuild} from '../project/locate.ts';
import {UserError} from '../support/errors.ts';
import {digest} from '../support/files.ts';
import {runSync} from '../support/run-sync.ts';
import {assertOwnDirectory} from './manifest.ts';

/** Runs `work` as the only shard-tui in a build directory, or in a bare source tree, with a ninja that keeps its log. */
export async function exclusively<Result>(
	place: BuildDirectory | string,
	work: () => Promise<Result>,
): Promise<Result> {
	const directory = typeof place === 'string' ? place : place.path;
	if (typeof place !== 'string') {
		assertOwnDirectory(directory);
		assertLogSurvives(place);
	}
	// An abstract socket is a lock that the kernel releases however its holder ends. It serves nothing.
	const lock = net.createServer(connection => connection.destroy()).unref();
	await new Promise<void>((resolve, reject) => {
		lock.once('error', () =>
			reject(
				new UserError(`Another shard-tui is working in ${directory}.`, 'Wait for it, or stop it.'),
			),
		);
		lock.listen(`\0shard-tui-${digest(directory, 20)}`, resolve);
	});
	try {
		return await work();
	} finally {
		await new Promise(resolve => lock.close(resolve));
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
	const release = runSync(ninja, ['--version']).trim();
	const log = path.join(buildPath, '.ninja_log');
	const found = fs.existsSync(log)
		? /^# ninja log v(\d+)/.exec(fs.readFileSync(log, 'latin1'))?.[1]
		: undefined;
	const minor = Number(/^1\.(\d+)/.exec(release)?.[1]);
	const written = minor <= 11 ? '5' : {12: '6', 13: '7'}[minor];
	if (found && written && found !== written) {
		throw new UserError(
			`${log} is from another ninja (log version ${found}); ${ninja} ${release} would rebuild everything.`,
			`Point the build at the ninja that you use: cmake -DCMAKE_MAKE_PROGRAM=<path> ${buildPath}`,
		);
	}
}
