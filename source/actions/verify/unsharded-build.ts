import fs from 'node:fs';
import path from 'node:path';
import {renderHookData} from '../../overlay/hook-data.ts';
import {reconfigure} from '../../project/configure.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import type {StoredPlan} from '../../state/stored-plan.ts';
import {isFile, writeIfChanged} from '../../support/files.ts';
import {catchingInterrupts} from '../../support/interrupts.ts';

/**
 * Gives `work` a ninja file that builds the project without shards. The build directory's own is
 * sharded again before `work` starts, so that a command that is killed during the long build leaves
 * it as it was.
 */
export async function withUnshardedBuildFile<Result>(
	build: BuildDirectory,
	plan: StoredPlan,
	work: (file: string) => Promise<Result>,
): Promise<Result> {
	const {hookData, cache} = statePaths(build.path);
	const copy = path.join(cache, 'unsharded.ninja');
	// CMake has ninja forget the headers of the objects that leave the build, and the shards would
	// compile again.
	const depsLog = path.join(build.path, '.ninja_deps');
	const deps = isFile(depsLog) ? fs.readFileSync(depsLog) : undefined;
	fs.mkdirSync(cache, {recursive: true});
	try {
		await catchingInterrupts(async () => {
			try {
				writeIfChanged(hookData, renderHookData({...plan, swaps: []}));
				await reconfigure(build, {});
				fs.copyFileSync(path.join(build.path, 'build.ninja'), copy);
			} finally {
				writeIfChanged(hookData, renderHookData(plan));
				await reconfigure(build, {});
				if (deps) writeIfChanged(depsLog, deps);
			}
		});
		return await work(copy);
	} finally {
		fs.rmSync(copy, {force: true});
	}
}
