import {checkManifest, findManifests, type ManifestVerdict} from '../lists/tensile/manifest.ts';
import type {Progress} from '../model/progress.ts';
import {locate, requireBuild} from '../project/locate.ts';
import {inBuildDirectory} from '../state/lock.ts';
import {UserError} from '../support/errors.ts';
import {isFile} from '../support/files.ts';
import {plural} from '../support/text.ts';
import {describeOnly} from '../workspace/account.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {verdictLines} from './build/describe.ts';
import {readProject} from './open.ts';
import {compareRun, runLines} from './verify/compare-run.ts';
import {Freshness} from './verify/freshness.ts';
import {type Verdict, verifySwaps} from './verify/instances.ts';
import {compareWithOriginal, leanCompiles, originalLines} from './verify/original.ts';
import {findOutdated, findUnlinked, type Unlinked} from './verify/outdated.ts';
import {refuseChangedKernels} from './verify/refuse.ts';
import {chooseTargets, compilesOf, shardedTargets} from './verify/targets.ts';

export type VerifyRequest = Progress & {
	targets: string[];
	run?: string;
	manifest?: string;
	original?: boolean;
};

/** `lines` say what was checked and name each problem. `details` is the JSON document. */
export type Verified = {ok: boolean; lines: string[]; details: object};

export async function verify(options: ProjectOptions, request: VerifyRequest): Promise<Verified> {
	const {manifest, run: command} = request;
	if (manifest !== undefined) {
		if (!isFile(manifest))
			throw new UserError(`${manifest} does not exist.`, 'Give --manifest a TensileManifest.txt.');
		return verifyManifests([manifest]);
	}

	const {build, buildPath} = locate(options);
	const manifests = findManifests(buildPath);
	if (!build && manifests.length > 0) return verifyManifests(manifests);

	return inBuildDirectory(options, async () => {
		// This builds, so it comes first, and the project is read again after it.
		const ran = command
			? [await verifyRun(await readProject(options, request), command, request)]
			: [];
		const objects = await verifyObjects(await readProject(options, request), request);
		return together([objects, verifyManifests(findManifests(buildPath)), ...ran]);
	});
}

const together = (parts: Verified[]): Verified => ({
	ok: parts.every(({ok}) => ok),
	lines: parts.flatMap(({lines}) => lines),
	details: Object.assign({}, ...parts.map(({details}) => details)),
});

async function verifyObjects(planning: Planning, request: VerifyRequest): Promise<Verified> {
	const {project, limits, choices} = planning;
	const {targets, original: comparesOriginal, signal} = request;
	const build = requireBuild(project);
	const commands = project.currentCommands;
	const isChosen = chooseTargets(build.path, targets);
	const swaps = (project.stored?.swaps ?? []).filter(({target}) => isChosen(target));
	const generated = shardedTargets(swaps, commands, project).flatMap(compilesOf);
	const lean = comparesOriginal ? leanCompiles(project).filter(({target}) => isChosen(target)) : [];
	const checked = [...generated, ...lean];

	// Old objects say nothing about today's sources.
	const freshness = new Freshness(build.path);
	const outdated = findOutdated(checked, freshness, project);
	if (outdated.length > 0) return describeVerdict({instances: 0, problems: outdated});

	const verdict = await verifySwaps({planning, build, commands, swaps, signal}, true);
	const parts = [
		withLinks(verdict, findUnlinked(checked, freshness, isChosen), generated.length > 0),
	];
	if (comparesOriginal) {
		const original = await compareWithOriginal(project, {...request, isChosen, jobs: limits.jobs});
		const ok = original.differences.length === 0;
		const refused = refuseChangedKernels(original.differences, swaps, project);
		parts.push({ok, lines: [...originalLines(original), ...refused], details: {original}});
	}

	const selection = describeOnly(choices);
	const verified = together(parts);
	return selection ? {...verified, lines: [...verified.lines, selection]} : verified;
}

/** A missing instance also fails the link, and says more. */
function withLinks(verdict: Verdict, {problems, waiting}: Unlinked, isSharded: boolean): Verified {
	if (verdict.problems.length > 0) return describeVerdict(verdict);
	if (problems.length > 0) return describeVerdict({...verdict, problems});
	const lines = isSharded ? verdictLines(verdict) : ['Nothing is sharded in this build directory'];
	const unchecked = `Not checked: ${plural(waiting, 'link')} whose other objects are not built`;
	return {ok: true, lines: waiting > 0 ? [...lines, unchecked] : lines, details: verdict};
}

const describeVerdict = (verdict: Verdict): Verified => ({
	ok: verdict.problems.length === 0,
	lines: verdictLines(verdict),
	details: verdict,
});

async function verifyRun(
	planning: Planning,
	command: string,
	request: VerifyRequest,
): Promise<Verified> {
	const run = await compareRun(planning, {...request, command});
	return {ok: !run.difference && !run.failed, lines: runLines(run), details: {run}};
}

function verifyManifests(files: string[]): Verified {
	const manifests = files.map(checkManifest);
	const ok = manifests.every(({problems}) => problems.length === 0);
	return {ok, lines: manifests.flatMap(manifestLines), details: {manifests}};
}

const manifestLines = ({path, files, problems}: ManifestVerdict): string[] => [
	...problems.map(({kind, name}) => `${kind}: ${name}`),
	`${path}: ${plural(files, 'file')}, ${problems.length} missing or empty`,
];
