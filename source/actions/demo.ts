import fs from 'node:fs';
import path from 'node:path';
import type {Progress} from '../model/progress.ts';
import {configureNew} from '../project/configure.ts';
import {UserError} from '../support/errors.ts';
import {isFile, namesIn} from '../support/files.ts';
import {packageRoot} from '../support/package-root.ts';

export type DemoRequest = Progress & {directory: string; build?: string; backend?: string};

/** Copies and configures the sample project. A copy from an earlier run keeps the user's edits. */
export async function prepareDemo(request: DemoRequest): Promise<{source: string; build: string}> {
	const source = path.resolve(request.directory);
	const build = request.build ?? path.join(source, 'build');
	if (!isFile(path.join(source, 'include/tilekit/gemm.hpp'))) copyDemo(source);
	if (!isFile(path.join(build, 'build.ninja'))) {
		request.onStep?.(`Configuring the demo in ${source}`);
		const settings = request.backend ? [`-DTILEKIT_BACKEND=${request.backend}`] : [];
		await configureNew(source, build, settings, request.signal);
	}
	return {source, build};
}

function copyDemo(directory: string): void {
	if (isFile(directory) || namesIn(directory).length > 0)
		throw new UserError(`${directory} is not empty.`, 'Name a new directory: shard-tui demo <dir>');
	fs.cpSync(path.join(packageRoot, 'presets/demo'), directory, {recursive: true});
}
