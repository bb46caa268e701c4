import path from 'node:path';
import type {CompileCommand} from '../model/compile.ts';
import type {Progress} from '../model/progress.ts';
import type {Plan} from '../plan/planner.ts';
import {readCompileCommands} from '../project/compile-commands.ts';
import {type BuildDirectory, openBuild, requireBuild} from '../project/locate.ts';
import {readSwappedNames} from '../state/original-commands.ts';
import {statePaths} from '../state/paths.ts';
import {addRefusals} from '../state/refusals.ts';
import {type SwappedSource, writeStoredPlan} from '../state/stored-plan.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {displayPath, isFile} from '../support/files.ts';
import {catchingInterrupts} from '../support/interrupts.ts';
import {firstFew, plural} from '../support/text.ts';
import {hasUnhookedUnits} from '../workspace/declared.ts';
import type {Project} from '../workspace/load.ts';
import {type Planning, planFor} from '../workspace/planning.ts';
import {assertArchitecturesExist, switchChanges} from '../workspace/switches.ts';
import {ChangeRejected, changeOrPutBack, install} from './install.ts';
import {type Review, type ReviewOptions, reviewWrite} from './review.ts';
import {restoreUnchangedTimes, snapshotSources} from './unchanged-files.ts';

export type Written = {
	planning: Planning;
	plan: Plan;
	review: Review;
	build: BuildDirectory;
	commands: CompileCommand[];
};

/** Both functions are called again if a reconfigure changes what is built. */
export type WriteOptions = Progress &
	ReviewOptions & {
		makePlan(planning: Planning): Plan;
		reload(planning: Planning): Promise<Planning>;
	};

/** Writes the overlay and hooks it in. The caller holds the build directory's lock. */
export async function writeOverlay(planning: Planning, options: WriteOptions): Promise<Written> {
	const switched = await applySwitches(planning, options);
	if (!hasUnhookedUnits(switched.project.sources)) return writePlan(switched, options);
	const written = await writePlan(await hookDeclaredLists(switched, options), options);
	return {...written, review: {...written.review, reconfigures: true}};
}

async function applySwitches(planning: Planning, options: WriteOptions): Promise<Planning> {
	const {project, choices} = planning;
	const build = requireBuild(project);
	const switches = switchChanges(project, build, choices);
	if (Object.keys(switches).length === 0) return planning;
	await assertArchitecturesExist(project, choices.arch ?? []);
	options.onStep?.(`Setting ${Object.keys(switches).join(', ')}`);
	await aroundReconfigure(project, options, () => changeOrPutBack(build, switches, options));

	const next = await options.reload(planning);
	const ignored = Object.keys(switchChanges(next.project, requireBuild(next.project), choices));
	if (ignored.length === 0) return next;
	throw new UserError(
		`The project overrides ${ignored.join(', ')} in the CMake cache.`,
		'Name the variable that it obeys under switches in the config.',
	);
}

/** They are hooked in whole first, to learn the flags that they are really compiled with. */
async function hookDeclaredLists(planning: Planning, options: WriteOptions): Promise<Planning> {
	const review = reviewWrite(planning, planFor(planning, {leavesRestWhole: true}), options);
	review.stored.requests = planning.project.stored?.requests ?? {};
	await installReview(planning.project, review, options);
	const hooked = await options.reload(planning);
	if (hasUnhookedUnits(hooked.project.sources)) throw hookIgnored();
	return hooked;
}

async function writePlan(planning: Planning, options: WriteOptions): Promise<Written> {
	const {project} = planning;
	const {root, buildPath} = project;
	const plan = options.makePlan(planning);
	const review = reviewWrite(planning, plan, options);
	const planned = review.stored.swaps.flatMap(swap => swap.sources);
	try {
		await installReview(project, review, options);
	} catch (error) {
		if (!(error instanceof ChangeRejected) || planned.length === 0) throw error;
		// The first two lines only say where CMake failed.
		const cause = error.message
			.split('\n')
			.slice(2)
			.join(' ')
			.replaceAll(/\s+/g, ' ')
			.trim()
			.slice(0, 300);
		refuse(project, planned, `CMake does not accept its shards: ${cause}`);
		return writeAgain(planning, planned, options);
	}
	if (!review.reconfigures) {
		return {
			planning,
			plan,
			review,
			build: requireBuild(project),
			commands: project.currentCommands,
		};
	}

	if (!isFile(statePaths(buildPath).swapped)) throw hookIgnored();
	const build = requireBuild({root, buildPath, build: openBuild(buildPath, root)});
	const swapped = readSwappedNames(buildPath);
	const missed = planned.filter(source => !swapped.has(source.standIn));
	if (missed.length === 0)
		return {planning, plan, review, build, commands: readCompileCommands(build)};

	// Either the CMake files had changed since the last configure, or the hook cannot reach a source.
	writeStoredPlan(buildPath, {...review.stored, requests: {}});
	const next = await options.reload(planning);
	if (describeCommands(next.project) !== describeCommands(project)) return writePlan(next, options);
	refuse(
		project,
		missed,
		'its target gets it through a generator expression or from another target',
	);
	return writeAgain(planning, missed, options);
}

function refuse({root, buildPath}: Project, sources: SwappedSource[], reason: string): void {
	const files = sources.map(source => path.resolve(root, source.path));
	addRefusals(
		buildPath,
		files.map(file => ({path: file, file, line: 1, reason})),
	);
}

async function writeAgain(
	planning: Planning,
	refused: SwappedSource[],
	options: WriteOptions,
): Promise<Written> {
	const next = await options.reload(planning);
	const paths = new Set(refused.map(source => path.resolve(planning.project.root, source.path)));
	if (next.project.sources.some(source => paths.has(source.path))) throw hookIgnored();
	return writePlan(next, options);
}

function installReview(project: Project, review: Review, progress: Progress): Promise<void> {
	const work = (): Promise<void> => install(requireBuild(project), review, progress.signal);
	if (!review.reconfigures) return catchingInterrupts(work);
	progress.onStep?.('Reconfiguring with CMake');
	return aroundReconfigure(project, progress, work);
}

const filesNamed = 3;

/** Keeps a reconfigure from making the project's own files stale, or else says which it did. */
async function aroundReconfigure(
	{root, buildPath, currentCommands}: Project,
	{onStep}: Progress,
	work: () => Promise<void>,
): Promise<void> {
	const {directory} = statePaths(buildPath);
	const compiled = currentCommands
		.map(({file}) => file)
		.filter(file => !file.startsWith(directory));
	const snapshot = snapshotSources(buildPath, compiled);
	let changed: string[];
	try {
		await catchingInterrupts(work);
	} finally {
		changed = restoreUnchangedTimes(snapshot);
	}
	if (changed.length === 0) return;
	const names = firstFew(
		changed.map(file => displayPath(root, file)),
		filesNamed,
		'more file',
	);
	onStep?.(
		`CMake rewrote ${plural(changed.length, 'file')}, so their users recompile: ${names.join(', ')}`,
	);
}

const describeCommands = ({originalCommands}: Project): string =>
	originalCommands
		.map(({file, flags}) => file + flags.text)
		.sort()
		.join();

const hookIgnored = (): UserError =>
	new UserError(
		'CMake did not take the shards, so the original sources are built.',
		'Check that the project does not set CMAKE_PROJECT_INCLUDE itself.',
		exitCodes.failed,
	);
