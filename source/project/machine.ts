import os from 'node:os';
import path from 'node:path';
import {readTextIfPresent} from '../support/files.ts';

export type Machine = {jobs: number; memory: number};

/** What this process may really use: CPU affinity, and the limits of its cgroup and of those above it. */
export function detectMachine(systemRoot = '/'): Machine {
	const read = (...parts: string[]): number[] =>
		(readTextIfPresent(path.join(systemRoot, 'sys/fs/cgroup', ...parts)) ?? '')
			.trim()
			.split(' ')
			.map(Number);
	const cores = [os.availableParallelism()];
	const bytes = [os.totalmem()];
	const memberships = readTextIfPresent(path.join(systemRoot, 'proc/self/cgroup')) ?? '';
	for (const [, controllers = '', group = ''] of memberships.matchAll(/^\d+:([^:]*):(.*)$/gm)) {
		const names = group.split('/');
		for (const depth of names.keys()) {
			const directory = path.join(controllers, ...names.slice(0, depth + 1));
			const [quota, period] = controllers
				? [...read(directory, 'cpu.cfs_quota_us'), ...read(directory, 'cpu.cfs_period_us')]
				: read(directory, 'cpu.max');
			cores.push(Math.ceil(quota! / period!));
			bytes.push(read(directory, controllers ? 'memory.limit_in_bytes' : 'memory.max')[0]!);
		}
	}
	// An absent or unlimited value reads as zero, a negative number or no number.
	const tightest = (limits: number[]): number => Math.min(...limits.filter(limit => limit > 0));
	return {jobs: tightest(cores), memory: tightest(bytes)};
}
