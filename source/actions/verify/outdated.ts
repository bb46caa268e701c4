import path from 'node:path';
import type {CompileCommand} from '../../model/compile.ts';
import {uniqueBy} from '../../support/collections.ts';
import {displayPath, isFile} from '../../support/files.ts';
import type {Freshness} from './freshness.ts';
import type {Problem} from './problem.ts';

/** `waiting` counts the links that cannot run yet. */
export type Unlinked = {problems: Problem[]; waiting: number};

type Place = {root: string; buildPath: string};

/** One problem for each file that has changed since objects were made from it. */
export function findOutdated(
	commands: CompileCommand[],
	freshness: Freshness,
	{root, buildPath}: Place,
): Problem[] {
	const problems = commands.flatMap(({file, output}): Problem[] => {
		if (!isFile(path.resolve(buildPath, output)))
			return [{kind: 'not built', name: path.basename(file)}];
		const cause = freshness.causeOf(output);
		if (cause === undefined) return [];
		const changed = displayPath(root, path.resolve(buildPath, cause));
		return [{kind: 'out of date', name: `${changed} has changed since the last build`}];
	});
	return uniqueBy(problems, ({name}) => name);
}

/**
 * A link that lacks some of its objects was not asked for. One that has them all, and is not done,
 * may have failed.
 */
export function findUnlinked(
	commands: CompileCommand[],
	freshness: Freshness,
	isChosen: (target: string) => boolean,
): Unlinked {
	const undone = freshness
		.linksUsing(commands.map(({output}) => output))
		.filter(({output, target = ''}) => isChosen(target) && freshness.causeOf(output) !== undefined);
	const due = undone.filter(link => freshness.isReady(link));
	return {
		problems: due.map(({output}) => ({kind: 'not linked', name: output})),
		waiting: undone.length - due.length,
	};
}
