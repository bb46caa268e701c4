import fs from 'node:fs';
import path from 'node:path';
import {configureNew} from '../project/configure.ts';
import {UserError} from '../support/errors.ts';
import {isFile} from '../support/files.ts';
import {packageRoot} from '../support/package-root.ts';
import {build} from './build.ts';
import {open} from './open.ts';
import type {Handler} from './options.ts';
import {hasTerminal, note} from './output.ts';
import {report} from './report.ts';

export const demo: Handler<{backend?: string}> = async (
	options,
	[directory = 'shard-tui-demo'],
	signal,
) => {
	const source = path.resolve(directory);
	// A copy from an earlier run keeps the user's edits.
	if (!isFile(path.join(source, 'include/tilekit/gemm.hpp'))) {
		if (fs.existsSync(source) && fs.readdirSync(source).length > 0)
			throw new UserError(`${source} is not empty.`, 'Name a new directory: shard-tui demo <dir>');
		fs.cpSync(path.join(packageRoot, 'presets/demo'), source, {recursive: true});
	}
	const inDemo = {...options, source, build: options.build ?? path.join(source, 'build')};
	if (!isFile(path.join(inDemo.build, 'build.ninja'))) {
		note(`Configuring the demo in ${source}`);
		await configureNew(
			source,
			inDemo.build,
			options.backend ? [`-DTILEKIT_BACKEND=${options.backend}`] : [],
			signal,
		);
	}
	if (hasTerminal() && !options.json) return open(inDemo, [], signal);
	const exitCode = await build(inDemo, [], signal);
	return exitCode || options.json ? exitCode : report(inDemo, [], signal);
};
