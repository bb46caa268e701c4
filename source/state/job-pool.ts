import path from 'node:path';
import * as z from 'zod';
import {readTextIfPresent} from '../support/files.ts';
import {statePaths} from './paths.ts';

/** Set where running every compile at once would exceed the memory budget. */
export const jobPoolSchema = z.object({depth: z.number(), targets: z.array(z.string())});

export type JobPool = z.infer<typeof jobPoolSchema>;

/** The arguments of `shard_tui_job_pool` in the hook. */
export const jobPoolArguments = ({depth, targets}: JobPool): string[] => [
	String(depth),
	...targets,
];

export const isOurPool = (name: string): boolean => /^shard_tui(?:_\d+)?$/.test(name);

/** A target that the hook moved out of a pool of the project's, and the depth that this had. */
export type MovedTarget = {target: string; pool: string; depth: number};

/** As job-pool.cmake wrote them down. They hold only while the build file has a pool of ours. */
export function readMovedTargets(buildPath: string): MovedTarget[] {
	const file = path.join(statePaths(buildPath).directory, 'moved-targets.txt');
	const lines = readTextIfPresent(file)?.matchAll(/^(\S+) (\S+) (\d+)$/gm) ?? [];
	return Array.from(lines, ([, target = '', name = '', depth]) => ({
		target,
		pool: name,
		depth: Number(depth),
	}));
}
