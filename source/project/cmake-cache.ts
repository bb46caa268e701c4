import path from 'node:path';
import {readTextIfPresent} from '../support/files.ts';

export type CMakeCache = ReadonlyMap<string, string>;

export function readCMakeCache(buildDirectory: string): CMakeCache | undefined {
	const text = readTextIfPresent(path.join(buildDirectory, 'CMakeCache.txt'));
	if (text === undefined) return undefined;
	const entries = text.matchAll(/^([\w.+-]+):\w+=(.*)$/gm);
	return new Map(Array.from(entries, ([, name = '', value = '']) => [name, unquote(value)]));
}

/** CMake quotes a value that ends in a space. */
const unquote = (value: string): string => value.replace(/^'(.*)'$/, '$1');
