import fs from 'node:fs';
import path from 'node:path';
import {quote} from 'shlex';
import type {CompileCommand} from '../../model/compile.ts';
import type {Progress} from '../../model/progress.ts';
import {compilerEnvironment} from '../../project/flags.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import {exitCodes, UserError} from '../../support/errors.ts';
import {digest, writeIfChanged} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import {plural} from '../../support/text.ts';
import {findEarlierObjects} from './earlier-objects.ts';
import {escapePath, escapeValue} from './ninja-syntax.ts';

export type OriginalsInput = Progress & {
	build: BuildDirectory;
	current: CompileCommand[];
	jobs: number;
};

/**
 * The object of each command, as the project's own build makes it. They are compiled by a ninja
 * file of their own, which touches none of the build's outputs, and which compiles again only what
 * has changed.
 */
export async function buildOriginals(
	commands: CompileCommand[],
	input: OriginalsInput,
): Promise<Map<string, string>> {
	const {build, jobs, signal, onStep} = input;
	const directory = path.join(statePaths(build.path).cache, 'original');
	const objects = await findEarlierObjects(commands, {...input, directory});
	const others = commands.filter(({output}) => !objects.has(output));
	if (others.length === 0) return objects;

	const objectOf = ({output}: CompileCommand): string =>
		path.join(directory, `${digest(output)}.${path.basename(output).slice(-100)}`);
	const manifest = path.join(directory, 'originals.ninja');
	const edges = others.map(command => renderEdge(command, objectOf(command)));
	writeIfChanged(manifest, [`builddir = ${escapeValue(directory)}`, rule, ...edges, ''].join('\n'));

	onStep?.(`Bringing the originals of ${plural(others.length, 'file')} up to date`);
	const words = ['-f', manifest, '-j', String(jobs)];
	const {failed, all} = await run(build.ninja, words, {cwd: build.path, cancelSignal: signal});
	if (failed || others.some(command => !fs.existsSync(objectOf(command)))) {
		throw new UserError(
			`An original does not compile:\n${lastLines(all)}`,
			'Fix it, then verify again.',
			exitCodes.failed,
		);
	}

	for (const command of others) objects.set(command.output, objectOf(command));
	return objects;
}

const rule = `rule compile
  command = $words
  description = $in
  depfile = $dependencies
  deps = gcc`;

/**
 * Without the launcher: a compiler cache would answer with the very object that is to be checked.
 */
function renderEdge(command: CompileCommand, object: string): string {
	const {spelledFile: file, flags, moduleMap} = command;
	const dependencies = `${object}.d`;
	const settings = Object.entries(compilerEnvironment(flags)).map(pair => pair.join('='));
	const modules = moduleMap ? [`@${moduleMap}`] : [];
	const files = ['-MD', '-MT', object, '-MF', dependencies, '-o', object, '-c', file];
	const words = ['env', ...settings, ...flags.words, ...modules, ...files];
	return [
		`build ${escapePath(object)}: compile ${escapePath(file)}`,
		`  words = ${escapeValue(words.map(quote).join(' '))}`,
		`  dependencies = ${escapeValue(dependencies)}`,
	].join('\n');
}
