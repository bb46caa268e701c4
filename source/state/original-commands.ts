import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import {isInside} from '../support/files.ts';
import {statePaths} from './paths.ts';
import type {StoredPlan} from './stored-plan.ts';

/** The compile commands as they would be without the overlay. A stand-in has its original's flags and place. */
export function withoutOverlay(
	commands: CompileCommand[],
	plan: StoredPlan | undefined,
	buildPath: string,
): CompileCommand[] {
	const {sources: directory} = statePaths(buildPath);
	const swapped = new Map(
		plan?.swaps.flatMap(swap =>
			swap.sources.map(source => [source.standIn, source.originals] as const),
		),
	);
	return commands.flatMap(command =>
		isInside(directory, command.file)
			? (swapped.get(path.basename(command.file)) ?? []).map(original => ({
					...command,
					...original,
				}))
			: [command],
	);
}
