import path from 'node:path';
import {execa} from 'execa';

export const cli = path.resolve(import.meta.dirname, '../../dist/cli.js');

export const shardTui = async (...arguments_) =>
	JSON.parse((await execa(process.execPath, [cli, ...arguments_, '--json'])).stdout);

export function buildDirectoryOf(arguments_) {
	const build = arguments_[arguments_.indexOf('-B') + 1];
	if (!arguments_.includes('-B')) throw new Error('Name the configured build directory with -B.');
	return path.resolve(build);
}
