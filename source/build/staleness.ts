import fs from 'node:fs';
import path from 'node:path';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {SourceTree} from '../lists/source-tree.ts';
import type {CompileCommand} from '../model/compile.ts';
import {cached, largest} from '../support/collections.ts';
import {isInside, statOf} from '../support/files.ts';
import type {Project} from '../workspace/load.ts';

/** When the newest project file that a compile reads was saved. Asking ninja could take it seconds. */
function newestInputs(
	project: Project,
	counts: (file: string) => boolean,
): (command: CompileCommand) => number {
	const tree = new SourceTree(project.root, project.tree);
	const byDirectories = new Map<string, Map<string, number>>();
	return ({file, flags: {includeDirectories}}) => {
		const known = cached(byDirectories, includeDirectories.join(), () => new Map());
		const newest = (input: string): number =>
			cached(known, input, () => {
				known.set(input, 0);
				const own = counts(input) ? (statOf(input)?.mtimeMs ?? Infinity) : 0;
				try {
					return Math.max(own, largest(tree.includedBy(input, includeDirectories), newest));
				} catch (error) {
					if (error instanceof NotUnderstood) return own;
					throw error;
				}
			});
		return newest(file);
	};
}

export function stalenessTest(project: Project): (command: CompileCommand) => boolean {
	const newest = newestInputs(project, () => true);
	return command => {
		const built = statOf(path.join(project.buildPath, command.output))?.mtimeMs;
		return built === undefined || newest(command) > built;
	};
}

/** Before 1.12, ninja takes an object for fresh if a file was saved while it compiled. */
export function discardOvertaken(
	project: Project,
	finished: Array<{command: CompileCommand; startedAt: number}>,
): void {
	if (finished.length === 0) return;
	const newest = newestInputs(project, file => !isInside(project.buildPath, file));
	for (const {command, startedAt} of finished) {
		const object = path.join(project.buildPath, command.output);
		if (newest(command) > startedAt && newest(command) <= (statOf(object)?.mtimeMs ?? 0))
			fs.rmSync(object);
	}
}
