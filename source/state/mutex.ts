import net from 'node:net';
import {setTimeout as sleep} from 'node:timers/promises';
import {digest} from '../support/files.ts';

export type Release = () => Promise<void>;

/** Undefined while another process holds it. The kernel releases it however its holder ends. */
export function tryLock(name: string): Promise<Release | undefined> {
	// An abstract socket, which serves nothing.
	const server = net.createServer(connection => connection.destroy()).unref();
	const release: Release = () => new Promise(resolve => server.close(() => resolve()));
	return new Promise(resolve => {
		server.once('error', () => resolve(undefined));
		server.listen(`\0shard-tui-${digest(name, 20)}`, () => resolve(release));
	});
}

const retryMilliseconds = 10;

/** Waits for the lock. For short work only. */
export async function inTurn<Result>(name: string, work: () => Result): Promise<Result> {
	let release = await tryLock(name);
	while (!release) {
		await sleep(retryMilliseconds);
		release = await tryLock(name);
	}
	try {
		return work();
	} finally {
		await release();
	}
}
