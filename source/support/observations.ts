import {isFile, statOf, versionOf} from './files.ts';

const lookers = {
	version: versionOf,
	isFile,
	exists: (file: string): boolean => statOf(file) !== undefined,
};

/** What was seen at a path. */
export type Observation = [look: keyof typeof lookers, file: string, seen: string | boolean];

export const observationsOf = (
	look: Observation[0],
	seen: Iterable<[string, string | boolean]>,
): Observation[] => Array.from(seen, ([file, value]) => [look, file, value]);

export const isStillSo = ([look, file, seen]: Observation): boolean => lookers[look](file) === seen;
