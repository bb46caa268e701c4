import path from 'node:path';
import picomatch from 'picomatch';
import {tableFormats} from '../lists/formats.ts';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {SourceTree} from '../lists/source-tree.ts';
import {readSources, type Sources} from '../lists/sources.ts';
import type {Table} from '../lists/tables.ts';
import type {Skipped} from '../lists/types.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import {compileCommandsFile, readCompileCommands} from '../project/compile-commands.ts';
import {type ResolvedConfig, resolveConfig} from '../project/config/resolve.ts';
import {type Location, locate} from '../project/locate.ts';
import {withoutOverlay} from '../state/original-commands.ts';
import {statePaths} from '../state/paths.ts';
import {withoutRefused} from '../state/refusals.ts';
import {readStoredPlan, type StoredPlan} from '../state/stored-plan.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isInside, versionOf} from '../support/files.ts';
import {type Declared, generateDeclared} from './declared.ts';

export type ProjectOptions = {
	source?: string;
	build?: string;
	presets?: string[];
	overrides?: Choices;
	/** `overrides` are all the choices, and none that the build directory remembers is added. */
	forgetsStored?: boolean;
};

export type Project = Location &
	Sources & {
		settings: ResolvedConfig;
		/** The presets asked for, and the choices made on top of them. Both last until they are changed. */
		presets: string[];
		overrides: Choices;
		tree: SourceTree;
		/** The selected files. */
		files: string[];
		tables: Table[];
		declared: Declared;
		stored: StoredPlan | undefined;
		/** What ninja compiles now, and what it would compile in the selection without the overlay. */
		currentCommands: CompileCommand[];
		originalCommands: CompileCommand[];
		commandsVersion: string;
	};

export const choicesOf = (project: Pick<Project, 'settings'>, overrides: Choices): Choices => ({
	...project.settings.choices,
	...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
});

/** `earlier` has the same selection. While the build is not configured again, only the lists are read anew. */
export function loadProject(options: ProjectOptions, earlier?: Project): Project {
	const location = locate(options);
	const {root, build, buildPath} = location;
	const stored = build && readStoredPlan(buildPath);
	const presets = options.presets ?? stored?.presets ?? [];
	const settings = resolveConfig(root, presets);
	// Picking another preset starts from its choices, not from those made under the last one.
	const remembered =
		presets.join() === stored?.presets.join() ? stored.overrides : {only: stored?.overrides.only};
	const overrides = {...(options.forgetsStored ? {} : remembered), ...options.overrides};
	const choices = choicesOf({settings}, overrides);

	const commandsVersion = build
		? [compileCommandsFile(build), path.join(buildPath, 'build.ninja')].map(versionOf).join()
		: '';
	const reusable = earlier?.commandsVersion === commandsVersion ? earlier : undefined;
	const currentCommands = reusable?.currentCommands ?? (build ? readCompileCommands(build) : []);
	const allCommands = withoutOverlay(currentCommands, stored, buildPath);

	const tree = new SourceTree(root, reusable?.tree);
	const isSelected = selector(root, choices.only ?? []);
	const files = reusable?.files ?? tree.files.filter(isSelected);
	if (isNarrowed(choices) && files.length === 0) {
		throw new UserError(
			`No file in ${root} matches --only ${choices.only!.join(' ')}.`,
			"Globs are relative to the source directory; --only '**' selects everything.",
		);
	}

	const found = withoutRefused(
		readSources(files, tree, settings.conventions, build && allCommands),
		buildPath,
	);
	for (const source of found.sources.filter(({path: file}) =>
		stored?.unreachable.includes(displayPath(root, file)),
	)) {
		found.sources.splice(found.sources.indexOf(source), 1);
		const reason = 'its target gets it through a generator expression or from another target';
		found.skipped.push({path: source.path, file: source.path, line: 1, reason});
	}
	const declared = generateDeclared(settings.lists, {
		root,
		buildPath,
		choices,
		commands: build && allCommands,
	});
	const areDeclaredSelected = settings.lists.some(list => isSelected(list.file));
	if (areDeclaredSelected) found.sources.push(...declared.sources);
	const tables = [
		...readTables(files, tree, found.skipped),
		...(areDeclaredSelected ? declared.tables : []),
	];

	const ofSources = new Set(found.sources.flatMap(source => source.commands));
	const originalCommands = allCommands.filter(
		command => ofSources.has(command) || isSelected(command.file),
	);
	return {
		...location,
		...found,
		settings,
		presets,
		overrides,
		tree,
		files,
		tables,
		declared,
		stored,
		currentCommands,
		originalCommands,
		commandsVersion,
	};
}

function readTables(files: string[], tree: SourceTree, skipped: Skipped[]): Table[] {
	return tableFormats.flatMap(format =>
		files
			.filter(file => format.mayHold(file))
			.flatMap(file => {
				try {
					return format.read(file, tree);
				} catch (error) {
					if (!(error instanceof NotUnderstood)) throw error;
					skipped.push({path: file, file: error.file, line: error.line, reason: error.message});
					return [];
				}
			}),
	);
}

/** The objects that ninja compiles for the selection, as the build directory stands. */
export function selectedOutputs({currentCommands, originalCommands, buildPath}: Project): string[] {
	const originals = new Set(originalCommands.map(({output}) => output));
	const generated = statePaths(buildPath).sources;
	return currentCommands
		.filter(({file, output}) => originals.has(output) || isInside(generated, file))
		.map(({output}) => output);
}

/** Whether a selection narrows the build to its own objects. */
export const isNarrowed = ({only = []}: Choices): boolean =>
	only.length > 0 && !only.includes('**');

/** A glob without a slash matches a name at any depth, and a directory stands for all below it. */
function selector(root: string, only: string[]): (file: string) => boolean {
	if (!isNarrowed({only})) return () => true;
	const patterns = only
		.map(glob => displayPath(root, glob).replace(/^\.\/|\/$/g, ''))
		.flatMap(glob => [glob, `${glob}/**`]);
	const byPath = picomatch(patterns, {dot: true});
	const byName = picomatch(
		patterns.filter(glob => !glob.includes('/')),
		{dot: true},
	);
	return file => byPath(displayPath(root, file)) || byName(path.basename(file));
}
