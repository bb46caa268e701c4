import fs from 'node:fs';
import path from 'node:path';
import {declaredSource, declaredTable} from '../lists/declared/format.ts';
import {renderHeader, renderLookup, renderUnit} from '../lists/declared/renderer.ts';
import {placeOfList} from '../lists/declared/rows.ts';
import {type Unit, unitsOf} from '../lists/declared/units.ts';
import {type Variant, variantsOf} from '../lists/declared/variants.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Table} from '../lists/tables.ts';
import {anyArchitecture, processorOf} from '../model/architecture.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import type {DeclaredList} from '../project/config/declared-schema.ts';
import {statePaths} from '../state/paths.ts';
import type {DeclaredFiles} from '../state/stored-plan.ts';
import {groupBy} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {digest, isInside} from '../support/files.ts';

/** The lists of the config, generated for one build directory. */
export type Declared = {
	sources: BuiltSource[];
	tables: Table[];
	/** What the hook adds to the targets. */
	hooked: DeclaredFiles[];
	/** By name inside the state directory. */
	files: Map<string, string>;
	/** How many rows the choice of each precision turns on or off. */
	switchable: Map<string, number>;
};

export type DeclaredInput = {
	root: string;
	buildPath: string;
	choices: Choices;
	commands: CompileCommand[] | undefined;
};

type Generated = {
	sources: BuiltSource[];
	table: Table;
	hooked: DeclaredFiles;
	files: Array<[name: string, text: string]>;
	switchable: Variant[];
};

export function generateDeclared(lists: DeclaredList[], input: DeclaredInput): Declared {
	const generated = lists.map(list => generateList(list, input));
	const files = [...generated.flatMap(list => list.files), ...originFiles(lists)];
	const switchable = groupBy(
		generated.flatMap(list => list.switchable),
		variant => variant.precision,
	);
	return {
		sources: generated.flatMap(list => list.sources),
		tables: generated.map(list => list.table),
		hooked: generated.map(list => list.hooked),
		files: new Map(files.map(([name, text]) => [`declared/${name}`, text])),
		switchable: new Map(Array.from(switchable, ([precision, rows]) => [precision, rows.length])),
	};
}

/** A unit has no object until the hook has added it to its target. */
export const hasUnhookedUnits = (sources: BuiltSource[]): boolean =>
	sources.some(source => source.commands[0]?.output === '');

/** Lets the build see without Node that the config has changed. */
function originFiles([list]: DeclaredList[]): Generated['files'] {
	return list ? [['origin.txt', `${digest(fs.readFileSync(list.file), 40)} ${list.file}`]] : [];
}

function generateList(list: DeclaredList, input: DeclaredInput): Generated {
	const {name, target, lookup} = list;
	const {set = [], precision = []} = input.choices;
	const like = findModelCompile(list, input);
	const extension = path.extname(like?.file ?? '') || '.cpp';

	// Without a lookup, callers name the functions themselves, so each must stay defined.
	const canSwitch = (variant: Variant): boolean =>
		lookup !== undefined && variant.isOn && variant.precision !== 'any';
	const isLeftOut = (variant: Variant): boolean =>
		precision.length > 0 && !precision.some(chosen => chosen === variant.precision);
	const declared = variantsOf(list, set.map(parseCellChange));
	const all = declared.map(variant =>
		canSwitch(variant) && isLeftOut(variant) ? {...variant, isOn: false} : variant,
	);
	const variants = all.filter(({arch}) => isBuiltFor(arch, like));

	const units = unitsOf(list, variants).map(unit => ({
		...unit,
		file: `${name}.${digest(unit.label, 6)}${extension}`,
		home: [target, ...unit.processors].join('.'),
	}));
	const lookupFile = `${name}.lookup${extension}`;
	const files: Generated['files'] = units.map(unit => [
		unit.file,
		renderUnit(list, unit.statements),
	]);
	files.push([`${name}.hpp`, renderHeader(list, variants)]);
	if (lookup) files.push([lookupFile, renderLookup(list, lookup, variants)]);

	return {
		sources: units.map(unit => sourceOf(list, unit, like, input)),
		table: declaredTable(list, all, input.root),
		hooked: {
			name,
			target,
			like: like?.file ?? '',
			lookup: lookup && lookupFile,
			units: units.map(({file, home, flags, processors}) => ({
				file,
				home,
				flags,
				architectures: architecturesOf(like, processors),
			})),
		},
		files,
		switchable: declared.filter(canSwitch),
	};
}

/** The target's own compile whose language and flags the generated files take. */
function findModelCompile(
	list: DeclaredList,
	{commands, buildPath}: DeclaredInput,
): CompileCommand | undefined {
	if (!commands) return undefined;
	const {directory} = statePaths(buildPath);
	const own = commands.filter(
		({target, file}) => target === list.target && !isInside(directory, file),
	);
	const like = own.find(({flags}) => flags.language !== 'c++') ?? own[0];
	if (like) return like;
	throw new UserError(
		`${placeOfList(list)}: the build has no target ${list.target} with a source of its own.`,
		`Give ${list.name} a target that this configuration builds.`,
	);
}

const architecturesOf = (like: CompileCommand | undefined, processors: string[]): string[] =>
	like?.flags.architectures.filter(arch => processors.includes(processorOf(arch))) ?? [];

const isBuiltFor = (arch: string, like: CompileCommand | undefined): boolean =>
	arch === anyArchitecture || !like || architecturesOf(like, [arch]).length > 0;

function sourceOf(
	list: DeclaredList,
	unit: Unit & {file: string; home: string},
	like: CompileCommand | undefined,
	{commands, buildPath}: DeclaredInput,
): BuiltSource {
	const file = path.join(statePaths(buildPath).declared, unit.file);
	// Until the hook has added a unit, it is priced with the flags of its target.
	const command =
		commands?.find(candidate => candidate.file === file) ??
		(like && {...like, file, output: '', target: unit.home});
	return {...declaredSource(list, unit, file), commands: command ? [command] : []};
}
