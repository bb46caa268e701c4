import os from 'node:os';
import path from 'node:path';
import {readTextIfPresent} from '../support/files.ts';

export type Machine = {jobs: number; memory: number};

type ControlGroup = {directory: string; isUnified: boolean};

/** What this process may really use: CPU affinity, and the limits of its cgroup and those above. */
export function detectMachine(systemRoot = '/'): Machine {
	const groups = controlGroups(systemRoot);
	return {
		jobs: tightest([os.availableParallelism(), ...groups.map(coreLimit)]),
		memory: tightest([os.totalmem(), ...groups.flatMap(memoryLimits)]),
	};
}

function controlGroups(systemRoot: string): ControlGroup[] {
	const memberships = readTextIfPresent(path.join(systemRoot, 'proc/self/cgroup')) ?? '';
	const lines = [...memberships.matchAll(/^\d+:([^:]*):(.*)$/gm)];
	return lines.flatMap(([, controllers = '', group = '']) => {
		const names = group.split('/');
		return names.map((_name, depth) => ({
			directory: path.join(systemRoot, 'sys/fs/cgroup', controllers, ...names.slice(0, depth + 1)),
			isUnified: controllers === '',
		}));
	});
}

function coreLimit({directory, isUnified}: ControlGroup): number {
	const files = isUnified ? ['cpu.max'] : ['cpu.cfs_quota_us', 'cpu.cfs_period_us'];
	const [quota = 0, period = 0] = readNumbers(directory, files);
	return Math.ceil(quota / period);
}

/** Above memory.high nothing is killed, but the kernel slows the whole group to a crawl. */
const memoryLimits = ({directory, isUnified}: ControlGroup): number[] =>
	readNumbers(directory, isUnified ? ['memory.max', 'memory.high'] : ['memory.limit_in_bytes']);

function readNumbers(directory: string, files: string[]): number[] {
	const texts = files.map(file => readTextIfPresent(path.join(directory, file)) ?? '');
	return texts.flatMap(text => text.trim().split(' ')).map(Number);
}

/** An absent or unlimited value reads as zero, a negative number or no number. */
const tightest = (limits: number[]): number => Math.min(...limits.filter(limit => limit > 0));
