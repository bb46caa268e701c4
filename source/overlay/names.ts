import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import type {Swap} from '../state/stored-plan.ts';
import {digest, displayPath} from '../support/files.ts';

/* The names of generated sources. The hook picks their objects out by these patterns. */

const longestStem = 120;

const fileSafe = (name: string): string =>
	name
		.replaceAll(/[^\w+-]/g, '_')
		.replace(/^\W/, '_')
		.slice(0, longestStem);

export const extensionOf = ({commands}: BuiltSource): string =>
	path.extname(commands[0]?.file ?? '');

export function standInName(root: string, source: BuiltSource): string {
	const stem = fileSafe(path.basename(source.path).replace(/\..*/, ''));
	return `${stem}.${digest(displayPath(root, source.path), 6)}${extensionOf(source)}`;
}

export const swapName = (target: string, firstSource: string): string =>
	`${fileSafe(target)}.${digest(firstSource, 4)}`;

/** A target's gate is named for its first swap. */
export const gateName = ({name, shardFiles}: Swap): string =>
	`${name}.gate${path.extname(shardFiles[0]?.name ?? '')}`;

/** A swap's shard files and stand-ins. */
export const compiledNames = ({shardFiles, sources}: Swap): string[] => [
	...shardFiles.map(file => file.name),
	...sources.filter(source => !source.isMerged).map(source => source.standIn),
];
