import path from 'node:path';

export function statePaths(buildPath: string) {
	const directory = path.join(buildPath, 'shard-tui');
	const inside = (name: string): string => path.join(directory, name);
	return {
		directory,
		sources: inside('sources'),
		declared: inside('declared'),
		plan: inside('plan.json'),
		manifest: inside('manifest.json'),
		/** The stamps and dependency files of the build steps. */
		steps: inside('steps'),
		node: inside('node.txt'),
		hookData: inside('hook-data.cmake'),
		/** The sources that the hook swapped when CMake last ran. */
		swapped: inside('swapped.txt'),
		refusals: inside('refusals'),
		/** Holds only what can be worked out again. */
		cache: inside('cache'),
		costs: inside('costs.json'),
		history: inside('history'),
		/** Where CMake keeps its own files for the build steps. */
		stepsBinary: path.join(buildPath, 'CMakeFiles/shard-tui-steps'),
		/** These two outlive the directory above, so that deleting it only switches the shards off. */
		entry: path.join(buildPath, 'CMakeFiles/shard-tui.cmake'),
		originalCache: path.join(buildPath, 'CMakeFiles/shard-tui.json'),
	};
}

/**
 * Whether a ninja output comes from a step that updates or checks shards, and not from a
 * compile.
 */
export const isOwnStep = (output: string): boolean =>
	/(?:^|\/)shard-tui\/(?:steps\/|regenerate\.stamp$|(?:sources|declared)\/[^/]*(?<!\.o)$)/.test(
		output,
	);

/**
 * Whether a file is a gate: an empty source whose compile, and so its target's link, waits for
 * the object check.
 */
export const isGate = (file: string): boolean =>
	/\/shard-tui\/sources\/[^/]+\.gate\.\w+$/.test(file);
