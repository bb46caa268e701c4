import {compareRun} from '../build/compare-run.ts';
import {verdictLines} from '../build/describe.ts';
import {verifyPools} from '../build/verify.ts';
import {checkManifest, findManifests, type ManifestVerdict} from '../lists/tensile/manifest.ts';
import {locate, requireBuild} from '../project/locate.ts';
import {reloadPlanning} from '../project/planning.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {isFile} from '../support/files.ts';
import {plural} from '../support/text.ts';
import {inBuildDirectory} from '../write/lock.ts';
import {loadPlanning} from './common.ts';
import type {CommonOptions, Handler} from './options.ts';
import {note, print, printJson} from './output.ts';

type Options = {run?: string; manifest?: string};

const manifestLines = ({path, files, problems}: ManifestVerdict): string[] => [
	...problems.map(({kind, name}) => `${kind}: ${name}`),
	`${path}: ${plural(files, 'file')}, ${problems.length} missing or empty`,
];

export const verify: Handler<Options> = (options, targets, signal) => {
	if (options.manifest && !isFile(options.manifest))
		throw new UserError(`${options.manifest} does not exist.`, 'Give --manifest a TensileManifest.txt.');
	const location = options.manifest ? undefined : locate(options);
	const findAll = (): ManifestVerdict[] =>
		(location ? findManifests(location.buildPath) : [options.manifest!]).map(checkManifest);
	const manifests = location?.build ? [] : findAll();
	if (manifests.length === 0) return verifyBuild(options, targets, signal, findAll);
	const isGood = manifests.every(({problems}) => problems.length === 0);
	if (options.json) printJson({ok: isGood, manifests});
	else print(...manifests.flatMap(manifestLines));
	return isGood ? exitCodes.done : exitCodes.failed;
};

const verifyBuild = (
	options: CommonOptions & Options,
	targets: string[],
	signal: AbortSignal,
	checkManifests: () => ManifestVerdict[],
): Promise<number> =>
	inBuildDirectory(options, async () => {
		let planning = loadPlanning(options);
		const comparison = options.run ? await compareRun(planning, options.run, targets, signal, note) : undefined;
		if (comparison) planning = reloadPlanning(planning);
		const {project} = planning;
		const pools = project.stored?.pools ?? [];
		const verdict = await verifyPools(
			{planning, build: requireBuild(project), commands: project.currentCommands, pools, signal},
			true,
		);
		const manifests = checkManifests();
		const isGood =
			[verdict, ...manifests].every(({problems}) => problems.length === 0) &&
			comparison?.difference === undefined &&
			!comparison?.failed;
		if (options.json) printJson({ok: isGood, ...verdict, manifests, run: comparison});
		else {
			print(...(pools.length > 0 ? verdictLines(verdict) : ['Nothing is sharded in this build directory']));
			print(...manifests.flatMap(manifestLines));
			if (comparison?.isRecordingOnly) print('Recorded the output of the unsharded build');
			else if (comparison) print(comparison.difference ?? 'The output equals that of the unsharded build');
			if (comparison?.failed) print('The command itself failed');
		}
		return isGood ? exitCodes.done : exitCodes.failed;
	});
