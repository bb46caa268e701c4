import fs from 'node:fs';

export type Process = {
	pid: number;
	words: string[];
	ownSeconds: number;
	/** Of the children that have ended. */
	reapedSeconds: number;
	bytes: number;
	peakBytes: number;
};

/** Linux reports times in /proc in these units on every architecture. */
const ticksPerSecond = 100;

/** The process, and then its descendants. Empty once it has ended. */
export function processTree(pid: number): Process[] {
	const status = readEntry(pid, 'status');
	const stat = readEntry(pid, 'stat');
	if (stat === '') return [];
	const field = (name: string): number =>
		Number(new RegExp(String.raw`^${name}:\s*(\d+)`, 'm').exec(status)?.[1] ?? 0);
	const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
	const [user = 0, system = 0, reapedUser = 0, reapedSystem = 0] = afterName.slice(11).map(Number);
	const self: Process = {
		pid,
		words: readEntry(pid, 'cmdline').split('\0'),
		ownSeconds: (user + system) / ticksPerSecond,
		reapedSeconds: (reapedUser + reapedSystem) / ticksPerSecond,
		bytes: field('VmRSS') * 1024,
		peakBytes: field('VmHWM') * 1024,
	};
	const threads = field('Threads') > 1 ? threadsOf(pid) : undefined;
	return [self, ...childrenOf(pid, threads).flatMap(processTree)];
}

export function childrenOf(pid: number, threads = [String(pid)]): number[] {
	const lists = threads.map(thread => readEntry(pid, `task/${thread}/children`));
	return lists.flatMap(list => list.split(' ').filter(Boolean)).map(Number);
}

export const descendantsOf = (pid: number): number[] =>
	processTree(pid)
		.slice(1)
		.map(process => process.pid);

/** The program behind any links, which `c++` does not name. */
export const programOf = (pid: number): string =>
	unlessEnded(() => fs.readlinkSync(`/proc/${pid}/exe`), '');

export const directoryOf = (pid: number): string =>
	unlessEnded(() => fs.readlinkSync(`/proc/${pid}/cwd`), '');

export function killAll(pids: number[]): void {
	for (const pid of pids) unlessEnded(() => process.kill(pid, 'SIGKILL'), true);
}

const readEntry = (pid: number, name: string): string =>
	unlessEnded(() => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8'), '');

const threadsOf = (pid: number): string[] =>
	unlessEnded(() => fs.readdirSync(`/proc/${pid}/task`), []);

/** A process may end at any moment. */
function unlessEnded<Result>(read: () => Result, otherwise: Result): Result {
	try {
		return read();
	} catch {
		return otherwise;
	}
}
