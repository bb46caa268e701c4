import {checkManifest, findManifests, type ManifestVerdict} from '../lists/tensile/manifest.ts';
import type {Progress} from '../model/progress.ts';
import {locate, requireBuild} from '../project/locate.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {UserError} from '../support/errors.ts';
import {isFile} from '../support/files.ts';
import {plural} from '../support/text.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import {reloadPlanning} from '../workspace/planning.ts';
import {verdictLines} from './build/describe.ts';
import {readProject} from './open.ts';
import {compareRun} from './verify/compare-run.ts';
import {verifySwaps} from './verify/instances.ts';

export type VerifyRequest = Progress & {
	targets: string[];
	run?: string;
	manifest?: string;
	original?: boolean;
};

/** `lines` say what was checked and name each problem. `details` is the JSON document. */
export type Verified = {ok: boolean; lines: string[]; details: object};

const manifestLines = ({path, files, problems}: ManifestVerdict): string[] => [
	...problems.map(({kind, name}) => `${kind}: ${name}`),
	`${path}: ${plural(files, 'file')}, ${problems.length} missing or empty`,
];

function verifyManifests(files: string[]): Verified {
	const manifests = files.map(checkManifest);
	const ok = manifests.every(({problems}) => problems.length === 0);
	return {ok, lines: manifests.flatMap(manifestLines), details: {manifests}};
}

export async function verify(options: ProjectOptions, request: VerifyRequest): Promise<Verified> {
	const {
		manifest,
		run,
		targets,
		signal = new AbortController().signal,
		onStep = () => {},
	} = request;
	if (manifest !== undefined) {
		if (!isFile(manifest))
			throw new UserError(`${manifest} does not exist.`, 'Give --manifest a TensileManifest.txt.');
		return verifyManifests([manifest]);
	}
	const {build, buildPath} = locate(options);
	if (!build && findManifests(buildPath).length > 0)
		return verifyManifests(findManifests(buildPath));

	return inBuildDirectory(options, async () => {
		let planning = await readProject(options, request);
		const comparison = run ? await compareRun(planning, run, targets, signal, onStep) : undefined;
		if (comparison) planning = reloadPlanning(planning);
		const {project} = planning;
		const swaps = project.stored?.swaps ?? [];
		const input = {
			planning,
			build: requireBuild(project),
			commands: project.currentCommands,
			swaps,
			signal,
		};
		const verdict = await verifySwaps(input, true);
		const manifests = verifyManifests(findManifests(buildPath));
		const lines =
			swaps.length > 0 ? verdictLines(verdict) : ['Nothing is sharded in this build directory'];
		lines.push(...manifests.lines);
		if (comparison?.isRecordingOnly) lines.push('Recorded the output of the unsharded build');
		else if (comparison)
			lines.push(comparison.difference ?? 'The output equals that of the unsharded build');
		if (comparison?.failed) lines.push('The command itself failed');
		const ok =
			verdict.problems.length === 0 &&
			manifests.ok &&
			!comparison?.difference &&
			!comparison?.failed;
		return {ok, lines, details: {...verdict, ...manifests.details, run: comparison}};
	});
}
