import path from 'node:path';
import {readTextIfPresent} from '../support/files.ts';

export type CMakeCache = ReadonlyMap<string, string>;

export function readCMakeCache(buildDirectory: string): CMakeCache | undefined {
	const text = readTextIfPresent(path.join(buildDirectory, 'CMakeCache.txt'));
	if (text === undefined) return undefined;
	return new Map(
		Array.from(text.matchAll(/^([\w.+-]+):\w+=(.*)$/gm), ([, name, value]) => [
			name!,
			value!.replace(/^'(.*)'$/, '$1'),
		]),
	);
}
