import type {Progress} from '../model/progress.ts';
import {configureNew} from '../project/configure.ts';
import {locate} from '../project/locate.ts';
import type {ProjectOptions} from '../workspace/load.ts';

/** Makes the build directory of a project that has none. */
export async function configure(options: ProjectOptions, progress: Progress): Promise<void> {
	const {root, buildPath} = locate(options);
	progress.onStep?.('Configuring with CMake');
	await configureNew(root, buildPath, [], progress.signal);
}
