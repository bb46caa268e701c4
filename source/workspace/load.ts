import path from 'node:path';
import {tableFormats} from '../lists/formats.ts';
import {Preprocessor} from '../lists/preprocessor/preprocessor.ts';
import {NotUnderstood} from '../lists/scanner/code.ts';
import {skippedFor} from '../lists/skipped.ts';
import {SourceTree} from '../lists/source-tree.ts';
import {readSources, type Sources} from '../lists/sources.ts';
import type {Table} from '../lists/tables.ts';
import type {Skipped} from '../lists/types.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import {compileCommandsFile, readCompileCommands} from '../project/compile-commands.ts';
import {overridesUnder} from '../project/config/presets.ts';
import {type ResolvedConfig, resolveConfig} from '../project/config/resolve.ts';
import {type Location, locate} from '../project/locate.ts';
import {type Recall, recallSources} from '../state/last-reading.ts';
import {withoutOverlay} from '../state/original-commands.ts';
import {statePaths} from '../state/paths.ts';
import {withoutRefused} from '../state/refusals.ts';
import {mergedFiles, readStoredPlan, type StoredPlan} from '../state/stored-plan.ts';
import {isFile, isInside, versionOf} from '../support/files.ts';
import {type Declared, generateDeclared} from './declared.ts';
import {assertSelectsSomething, projectFiles, selector} from './selected-files.ts';

export {isNarrowed} from './selected-files.ts';

export type ProjectOptions = {
	source?: string;
	build?: string;
	presets?: string[];
	overrides?: Choices;
	/** `overrides` are all the choices, and none that the build directory remembers is added. */
	forgetsStored?: boolean;
	/** For a preview, which renders no shard: the last reading serves while it still holds. */
	recall?: Recall;
	/** Also the macros of files that are too cheap to delay a build for. */
	expandsAll?: boolean;
};

export type Project = Location &
	Sources & {
		settings: ResolvedConfig;
		/** The presets asked for, and the choices on top of them. Both last until changed. */
		presets: string[];
		overrides: Choices;
		tree: SourceTree;
		/** The selected files. */
		files: string[];
		/** The selected compiles whose file the build has yet to generate. */
		ungenerated: CompileCommand[];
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

/** `earlier` has the same selection. Until the build is configured again, only lists are read. */
export function loadProject(options: ProjectOptions, earlier?: Project): Project {
	const location = locate(options);
	const {root, build, buildPath} = location;
	const stored = build && readStoredPlan(buildPath);
	const presets = options.presets ?? stored?.presets ?? [];
	const settings = resolveConfig(root, presets);
	const remembered = options.forgetsStored ? {} : overridesUnder(presets, stored);
	const overrides = {...remembered, ...options.overrides};
	const choices = choicesOf({settings}, overrides);

	const commandsVersion = commandsVersionOf(location);
	const reusable = earlier?.commandsVersion === commandsVersion ? earlier : undefined;
	const currentCommands = reusable?.currentCommands ?? (build ? readCompileCommands(build) : []);
	const allCommands = withoutOverlay(currentCommands, stored, buildPath);
	const commands = build && allCommands;

	const tree = new SourceTree(root, reusable?.tree);
	const isSelected = selector(location, choices.only ?? []);
	const files = reusable?.files ?? projectFiles(tree, allCommands, buildPath).filter(isSelected);
	assertSelectsSomething(files, root, choices);

	const preprocessor = new Preprocessor(statePaths(buildPath).cache, earlier?.preprocessor);
	const readOptions = {
		tree,
		conventions: settings.conventions,
		commands,
		preprocessor,
		merged: stored && mergedFiles(stored),
		isMultiConfig: build?.cache.get('CMAKE_GENERATOR') === 'Ninja Multi-Config',
	};
	const read =
		build && options.recall
			? recallSources({...options.recall, buildPath, files, options: readOptions})
			: readSources(files, readOptions);
	const declared = generateDeclared(settings.lists, {root, buildPath, choices, commands});
	const areDeclaredSelected = settings.lists.some(list => isSelected(list.file));
	const selectedDeclared = areDeclaredSelected ? declared : {sources: [], tables: []};
	const all = {...read, sources: [...read.sources, ...selectedDeclared.sources]};
	const found = withoutRefused(all, buildPath);
	const tables = [...readTables(files, tree, found.skipped), ...selectedDeclared.tables];

	const ofSources = new Set(found.sources.flatMap(source => source.commands));
	const originalCommands = allCommands.filter(
		command => ofSources.has(command) || isSelected(command.file),
	);
	return {
		...location,
		...found,
		ungenerated: originalCommands.filter(
			command => !ofSources.has(command) && !isFile(command.file),
		),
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

function commandsVersionOf({build, buildPath}: Location): string {
	if (!build) return '';
	return [compileCommandsFile(build), path.join(buildPath, 'build.ninja')].map(versionOf).join();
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
					skipped.push(skippedFor(file, error));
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
