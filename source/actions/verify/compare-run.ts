import path from 'node:path';
import {createTwoFilesPatch} from 'diff';
import * as z from 'zod';
import type {Progress} from '../../model/progress.ts';
import {requireBuild} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import {readStored, writeStored} from '../../state/stored.ts';
import {exitCodes, UserError} from '../../support/errors.ts';
import {digest, readText} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import {isNarrowed, type Project, selectedOutputs} from '../../workspace/load.ts';
import type {Planning} from '../../workspace/planning.ts';
import {withUnshardedBuildFile} from './unsharded-build.ts';

const recordingFormat = {schema: z.object({key: z.string(), output: z.string()})};

export type RunRequest = Progress & {command: string; targets: string[]};

export type RunVerdict = {
	isRecordingOnly: boolean;
	difference: string | undefined;
	failed: boolean;
};

const commandNotFound = 127;

/**
 * Runs a command on the unsharded build and on the sharded one. The first output is kept while the
 * two agree.
 */
export async function compareRun(
	{project, limits, choices}: Pick<Planning, 'project' | 'limits' | 'choices'>,
	request: RunRequest,
): Promise<RunVerdict> {
	const {command, targets, signal, onStep} = request;
	const build = requireBuild(project);
	const file = path.join(statePaths(build.path).directory, 'recording.json');
	const key = recordingKey(project, command);

	const buildAndRun = async (buildFile: string, objects: string[]): Promise<string> => {
		const goals = targets.length === 0 && isNarrowed(choices) ? objects : targets;
		const words = ['-f', buildFile, '-j', String(limits.jobs), '--', ...goals];
		const {failed, all} = await run(build.ninja, words, {cwd: build.path, cancelSignal: signal});
		if (failed) {
			const message = `The build failed:\n${lastLines(all)}`;
			throw new UserError(message, 'Fix it, then verify again.', exitCodes.failed);
		}

		return outputOf(command, signal);
	};

	const record = async (buildFile: string): Promise<string> => {
		const originals = project.originalCommands.map(({output}) => output);
		const output = await buildAndRun(buildFile, originals);
		writeStored(file, recordingFormat, {key, output});
		return output;
	};

	const runSharded = (): Promise<string> => {
		onStep?.('Building with shards');
		return buildAndRun('build.ninja', selectedOutputs(project));
	};

	const {stored} = project;
	if (!stored?.swaps.length)
		return {
			isRecordingOnly: true,
			difference: undefined,
			failed: hasFailed(await record('build.ninja')),
		};

	const earlier = readStored(file, recordingFormat, 'Delete it.');
	if (earlier?.key === key && earlier.output === (await runSharded()))
		return compareOutputs(earlier.output, earlier.output);

	// The key does not cover the program or the script that the command runs, so only a new recording
	// can show a fault.
	onStep?.('Building without shards, to record the output');
	const expected = await withUnshardedBuildFile(build, stored, record);
	return compareOutputs(expected, await runSharded());
}

function recordingKey({sources, tree}: Project, command: string): string {
	const flags = sources.map(source => source.commands[0]?.flags);
	const inputs = sources.flatMap((source, index) => [
		...tree.closure(source.path, flags[index]?.includeDirectories),
	]);
	const contents = Array.from(new Set(inputs), input => digest(readText(input)));
	return digest([command, process.cwd(), ...flags.map(own => own?.text), ...contents].join('\n'));
}

async function outputOf(command: string, signal?: AbortSignal): Promise<string> {
	const {all, stdout, exitCode} = await run(command, [], {shell: true, cancelSignal: signal});
	if (exitCode === commandNotFound) {
		throw new UserError(
			`Cannot run ${command}: ${all.trim()}`,
			'Check the command, and name the target that builds it after verify.',
		);
	}

	return `${stdout}\n[exit code ${exitCode}]\n`;
}

const hasFailed = (output: string): boolean => !output.endsWith('[exit code 0]\n');

function compareOutputs(expected: string, actual: string): RunVerdict {
	const verdict = {isRecordingOnly: false, difference: undefined, failed: hasFailed(actual)};
	if (expected === actual) return verdict;
	const patch = createTwoFilesPatch('unsharded', 'sharded', expected, actual, '', '', {
		timeout: 5000,
	});
	return {...verdict, difference: patch ?? 'The outputs differ widely.'};
}

export function runLines({isRecordingOnly, difference, failed}: RunVerdict): string[] {
	const outcome = isRecordingOnly
		? 'Recorded the output of the unsharded build'
		: (difference ?? 'The output equals that of the unsharded build');
	return failed ? [outcome, 'The command itself failed'] : [outcome];
}
