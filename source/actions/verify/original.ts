import path from 'node:path';
import pMap from 'p-map';
import type {CompileCommand, Flags} from '../../model/compile.ts';
import type {Progress} from '../../model/progress.ts';
import {canBeLean} from '../../project/lean.ts';
import {requireBuild} from '../../project/locate.ts';
import {
	type Comparison,
	compareContents,
	type Difference,
	type Original,
} from '../../safety/compare.ts';
import {type Contents, readContents} from '../../safety/contents.ts';
import {withoutOverlay} from '../../state/original-commands.ts';
import {isGate, statePaths} from '../../state/paths.ts';
import {groupBy, sum} from '../../support/collections.ts';
import {isFile} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import type {Project} from '../../workspace/load.ts';
import {buildOriginals} from './original-objects.ts';
import {reading} from './problem.ts';

/** `files` were compiled without shard-tui, or had been. */
export type OriginalVerdict = Comparison & {files: number};

type Input = Progress & {isChosen: (target: string) => boolean; jobs: number};

type Sources = Pick<
	Project,
	'root' | 'build' | 'buildPath' | 'stored' | 'currentCommands' | 'originalCommands'
>;

/** The selected files that are built as they are, but that `build` gives a lean host pass. */
export function leanCompiles({
	currentCommands,
	originalCommands,
	buildPath,
}: Sources): CompileCommand[] {
	const selected = new Set(originalCommands.map(({output}) => output));
	return currentCommands.filter(
		({output, flags}) =>
			selected.has(output) && canBeLean(flags) && isFile(path.resolve(buildPath, output)),
	);
}

/** Compares each target's objects with those that the project makes by itself. */
export async function compareWithOriginal(
	project: Sources,
	input: Input,
): Promise<OriginalVerdict> {
	const {isChosen, onStep} = input;
	const build = requireBuild(project);
	const current = project.currentCommands.filter(
		({target, file}) => isChosen(target) && !isGate(file),
	);
	const originals = withoutOverlay(current, project.stored, build.path);
	const lean = new Set(leanCompiles(project));
	const untouched = new Set(current.filter(command => !lean.has(command)));
	const changed = originals.filter(command => !untouched.has(command));
	const originalObjects = await buildOriginals(changed, {...input, build, current});

	onStep?.('Comparing');
	const cacheDirectory = statePaths(build.path).cache;
	const comparisons: Comparison[] = [];
	const oursByTarget = groupBy(current, ({target}) => target);
	const originalsByTarget = groupBy(originals, ({target}) => target);
	for (const target of new Set(changed.map(command => command.target))) {
		const theirs = filesOf(originalsByTarget.get(target), build.path, originalObjects);
		const ours = filesOf(oursByTarget.get(target), build.path);
		comparisons.push(await compareTarget(theirs, ours, {...input, cacheDirectory}));
	}

	return {files: changed.length, ...addUp(comparisons)};
}

type ObjectFile = {object: string; file: string; flags: Flags};

/**
 * The target's other objects are on both sides where they are built, since initialisers have an
 * order.
 */
const filesOf = (
	commands: CompileCommand[] | undefined,
	buildPath: string,
	elsewhere?: Map<string, string>,
): ObjectFile[] =>
	(commands ?? [])
		.map(({output, file, flags}) => ({
			file,
			flags,
			object: elsewhere?.get(output) ?? path.resolve(buildPath, output),
		}))
		.filter(({object}) => isFile(object));

async function compareTarget(
	theirs: ObjectFile[],
	ours: ObjectFile[],
	{cacheDirectory, jobs, signal}: Input & {cacheDirectory: string},
): Promise<Comparison> {
	const known = new Map<string, Promise<Contents>>();
	const read = ({object, flags}: ObjectFile): Promise<Contents> =>
		known.getOrInsertComputed(object, () =>
			reading(object, () => readContents(object, {flags, cacheDirectory, signal})),
		);
	const options = {concurrency: jobs, signal};
	const ourObjects = new Set(ours.map(({object}) => object));
	const readOriginal = async (entry: ObjectFile): Promise<Original> => ({
		...(await read(entry)),
		file: entry.file,
		isShared: ourObjects.has(entry.object),
	});
	return compareContents(
		await pMap(theirs, readOriginal, options),
		await pMap(ours, read, options),
	);
}

const addUp = (all: Comparison[]): Comparison => ({
	symbols: sum(all, ({symbols}) => symbols),
	kernels: sum(all, ({kernels}) => kernels),
	initialisers: sum(all, ({initialisers}) => initialisers),
	inlinedDifferently: sum(all, ({inlinedDifferently}) => inlinedDifferently),
	differences: all.flatMap(({differences}) => differences),
});

export function originalLines(verdict: OriginalVerdict): string[] {
	const {files, symbols, kernels, initialisers, inlinedDifferently, differences} = verdict;
	if (files === 0) return ['No object was built in another way than the project builds it'];
	const counts = [
		plural(symbols, 'symbol'),
		plural(kernels, 'kernel'),
		plural(initialisers, 'initialiser'),
	];
	const compared = `the original build of ${plural(files, 'file')}`;
	if (differences.length > 0) {
		return [
			...differences.map(describeDifference),
			`${plural(differences.length, 'difference')} from ${compared}`,
		];
	}

	const inlined = `Inlined differently: ${plural(inlinedDifferently, 'helper')} in host code`;
	return [
		`The same as ${compared}: ${counts.join(', ')}`,
		...(inlinedDifferently > 0 ? [inlined] : []),
	];
}

/** Kernels' long names are cut, so the file helps to tell them apart. */
const describeDifference = ({kind, name, change, file}: Difference): string =>
	`${kind}: ${name} ${change}${file === undefined ? '' : ` (${path.basename(file)})`}`;
