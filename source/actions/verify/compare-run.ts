import fs from 'node:fs';
import path from 'node:path';
import {createTwoFilesPatch} from 'diff';
import * as z from 'zod';
import {runNinja} from '../../build/ninja.ts';
import {renderHookData} from '../../overlay/hook-data.ts';
import {reconfigure} from '../../project/configure.ts';
import {requireBuild} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import {readStored, writeStored} from '../../state/stored.ts';
import {writeStoredPlan} from '../../state/stored-plan.ts';
import {exitCodes, UserError} from '../../support/errors.ts';
import {digest, readText, writeIfChanged} from '../../support/files.ts';
import {interrupted, run} from '../../support/run.ts';
import {isNarrowed, selectedOutputs} from '../../workspace/load.ts';
import type {Planning} from '../../workspace/planning.ts';

const recordingFormat = {schema: z.custom<Recording>()};

type Recording = {key: string; output: string};

export type Comparison = {
	isRecordingOnly: boolean;
	difference: string | undefined;
	failed: boolean;
};

/** Runs a command on the unsharded build and on the sharded one. The first output is kept while the two agree. */
export async function compareRun(
	planning: Planning,
	command: string,
	targets: string[],
	signal: AbortSignal,
	onStep: (step: string) => void,
): Promise<Comparison> {
	const {project, limits, choices} = planning;
	const build = requireBuild(project);
	const paths = statePaths(build.path);
	const file = path.join(paths.directory, 'recording.json');
	const inputs = new Set(
		project.sources.flatMap(source => [
			...project.tree.closure(source.path, source.commands[0]?.flags.includeDirectories),
		]),
	);
	const key = digest(
		[
			command,
			process.cwd(),
			...project.sources.map(source => source.commands[0]?.flags.text),
			...Array.from(inputs, input => digest(readText(input))),
		].join('\n'),
	);

	const buildAndRun = async (objects: string[]): Promise<string> => {
		const built = await runNinja(build, {
			targets: targets.length === 0 && isNarrowed(choices) ? objects : targets,
			jobs: limits.jobs,
			signal,
		});
		if (built.status === 'interrupted') throw interrupted();
		if (built.status === 'failed')
			throw new UserError(
				`The build failed:\n${built.failures[0]!.message}`,
				'Fix it, then verify again.',
				exitCodes.failed,
			);
		const {all, stdout, exitCode} = await run(command, [], {shell: true, cancelSignal: signal});
		if (exitCode === 127)
			throw new UserError(
				`Cannot run ${command}: ${all.trim()}`,
				'Check the command, and name the target that builds it after verify.',
			);
		return `${stdout}\n[exit code ${exitCode}]\n`;
	};
	const originals = project.originalCommands.map(({output}) => output);
	const hasFailed = (output: string): boolean => !output.endsWith('[exit code 0]\n');
	const {stored} = project;
	let recording = readStored(file, recordingFormat, 'Delete it.');
	if (!stored?.swaps.length) {
		recording = {key, output: await buildAndRun(originals)};
		writeStored(file, recordingFormat, recording);
		return {isRecordingOnly: true, difference: undefined, failed: hasFailed(recording.output)};
	}
	const record = async (): Promise<Recording> => {
		onStep('Building without shards, to record the output');
		let fresh: Recording;
		try {
			writeStoredPlan(build.path, {...stored, swaps: []});
			writeIfChanged(paths.hookData, renderHookData({...stored, swaps: []}));
			await reconfigure(build, {}, signal);
			fresh = {key, output: await buildAndRun(originals)};
			writeStored(file, recordingFormat, fresh);
		} finally {
			writeStoredPlan(build.path, stored);
			writeIfChanged(paths.hookData, renderHookData(stored));
			fs.rmSync(paths.stamp, {force: true});
		}
		await reconfigure(build, {}, signal);
		return fresh;
	};
	const runSharded = (): Promise<string> => {
		onStep('Building with shards');
		return buildAndRun(selectedOutputs(project));
	};
	// The key does not cover the program or the script that the command runs, so only a new recording can show a fault.
	let output = recording?.key === key ? await runSharded() : undefined;
	if (!recording || output !== recording.output) {
		recording = await record();
		output = await runSharded();
	}
	const difference =
		output === recording.output
			? undefined
			: (createTwoFilesPatch('unsharded', 'sharded', recording.output, output, '', '', {
					timeout: 5000,
				}) ?? 'The outputs differ widely.');
	return {isRecordingOnly: false, difference, failed: hasFailed(output)};
}
