import fs from 'node:fs';
import path from 'node:path';
import {exitCodes, UserError} from '../support/errors.ts';
import {isFile} from '../support/files.ts';
import {lastLines, run} from '../support/run.ts';
import type {BuildDirectory} from './locate.ts';

/** Cache variables to set; null removes one. */
export type CacheChanges = Record<string, string | null>;

export async function reconfigure(
	build: BuildDirectory,
	changes: CacheChanges,
	cancelSignal?: AbortSignal,
): Promise<void> {
	const settings = Object.entries(changes).map(([name, value]) =>
		value === null ? `-U${name}` : `-D${name}=${value}`,
	);
	await runCMake(build.cmake, [...settings, build.path], cancelSignal);
}

export async function configureNew(
	root: string,
	buildPath: string,
	settings: string[] = [],
	cancelSignal?: AbortSignal,
): Promise<void> {
	if (!isFile(path.join(root, 'CMakeLists.txt'))) {
		throw new UserError(
			`${root} has no CMakeLists.txt.`,
			'Run shard-tui in a CMake project, pass one with -C, or try: shard-tui demo',
		);
	}
	await run('ninja', ['--version']);
	const isNew = !fs.existsSync(buildPath);
	try {
		await runCMake(
			'cmake',
			[
				'-G',
				'Ninja',
				'-S',
				root,
				'-B',
				buildPath,
				'-DCMAKE_EXPORT_COMPILE_COMMANDS=ON',
				...settings,
			],
			cancelSignal,
		);
	} catch (error) {
		// A half-made cache would pin the compiler that just failed.
		if (isNew) fs.rmSync(buildPath, {recursive: true, force: true});
		throw error;
	}
}

async function runCMake(
	cmake: string,
	arguments_: string[],
	cancelSignal?: AbortSignal,
): Promise<void> {
	const {failed, all} = await run(cmake, arguments_, {cancelSignal});
	if (!failed) return;
	throw new UserError(
		`CMake failed:\n${firstErrorIn(all)}`,
		'Fix that, then run the command again.',
		exitCodes.failed,
	);
}

const errorLinesShown = 20;

function firstErrorIn(output: string): string {
	const start = output.indexOf('CMake Error');
	if (start < 0) return lastLines(output);
	return output.slice(start).trimEnd().split('\n').slice(0, errorLinesShown).join('\n');
}
