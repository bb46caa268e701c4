import path from 'node:path';
import {isInside} from '../../support/files.ts';
import type {SourceTree} from '../source-tree.ts';

export const shardingFunction = 'generate_sharded_instantiations';

export type ShardingCall = {
	cmakeLists: string;
	/** Undefined where the count is not a plain number. */
	shards: number | undefined;
	/** The line of the count. */
	line: number;
};

/** The call that shards a template, from the nearest CMakeLists.txt above it that has one. */
export function findShardingCall(template: string, tree: SourceTree): ShardingCall | undefined {
	let directory = path.dirname(template);
	while (isInside(tree.root, `${directory}/`)) {
		const call = findIn(path.join(directory, 'CMakeLists.txt'), template, tree);
		if (call || directory === tree.root) return call;
		directory = path.dirname(directory);
	}
	return undefined;
}

const shardingCalls = new RegExp(String.raw`\b${shardingFunction}\s*\([^()]*\)`, 'gi');

function findIn(cmakeLists: string, template: string, tree: SourceTree): ShardingCall | undefined {
	if (!tree.isFile(cmakeLists)) return undefined;
	const text = tree.text(cmakeLists).replaceAll(/#.*/g, '');
	const call = Array.from(text.matchAll(shardingCalls)).find(
		([source]) => templateOf(source, path.dirname(cmakeLists)) === template,
	);
	if (!call) return undefined;
	const count = /\bNUM_SHARDS\s+"?(\d*)/.exec(call[0]);
	const countEnd = call.index + (count ? count.index + count[0].length : 0);
	const line = text.slice(0, countEnd).split('\n').length;
	return {cmakeLists, shards: Number(count?.[1]) || undefined, line};
}

function templateOf(call: string, directory: string): string {
	const file = /\bTEMPLATE_FILE\s+"?([^\s")]+)/.exec(call)?.[1] ?? '';
	return path.resolve(directory, file.replace(/^\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}/, '.'));
}
