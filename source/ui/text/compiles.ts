import path from 'node:path';
import type {Forecast, Job} from '../../plan/types.ts';

/** Shards are numbered in the order in which they start. Other compiles have their file's name. */
export function compileNamer({shards}: Forecast): (job: Job) => string {
	const numbers = new Map(shards.map((shard, index) => [shard, index + 1]));
	return job => (numbers.has(job) ? `shard ${numbers.get(job)}` : path.basename(job.name));
}
