import path from 'node:path';
import {isFile, isInside} from '../../support/files.ts';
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
	for (
		let directory = path.dirname(template);
		isInside(tree.root, `${directory}/`);
		directory = path.dirname(directory)
	) {
		const cmakeLists = path.join(directory, 'CMakeLists.txt');
		const text = isFile(cmakeLists) ? tree.text(cmakeLists).replaceAll(/#.*/g, '') : '';
		for (const call of text.matchAll(
			new RegExp(String.raw`\b${shardingFunction}\s*\([^)]*\)`, 'gi'),
		)) {
			const file = /\bTEMPLATE_FILE\s+"?([^\s")]+)/.exec(call[0])?.[1] ?? '';
			if (
				path.resolve(directory, file.replace(/^\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}/, '.')) !==
				template
			)
				continue;
			const count = /\bNUM_SHARDS\s+"?(\d*)/.exec(call[0]);
			const line = text
				.slice(0, call.index + (count ? count.index + count[0].length : 0))
				.split('\n').length;
			return {cmakeLists, shards: Number(count?.[1]) || undefined, line};
		}
		if (directory === tree.root) break;
	}
	return undefined;
}
