import fs from 'node:fs';
import path from 'node:path';
import {expand, placeOfList, type Variant} from '../lists/declared/expand.ts';
import {declaredSource} from '../lists/declared/format.ts';
import {renderHeader, renderLookup, renderUnit} from '../lists/declared/renderer.ts';
import {unitsOf} from '../lists/declared/units.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Table} from '../lists/tables.ts';
import {generic, processorOf} from '../model/architecture.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import type {DeclaredList} from '../project/config/declared-schema.ts';
import {statePaths} from '../state/paths.ts';
import type {DeclaredFiles} from '../state/stored-plan.ts';
import {UserError} from '../support/errors.ts';
import {digest, displayPath, isInside} from '../support/files.ts';

/** The lists of the config, generated for one build directory. */
export type Declared = {
	sources: BuiltSource[];
	tables: Table[];
	/** What the hook adds to the targets. */
	hooked: DeclaredFiles[];
	/** By name inside the state directory. */
	files: Map<string, string>;
};

/** A unit has no object until the hook has added it to its target. */
export const hasUnhookedUnits = (sources: BuiltSource[]): boolean =>
	sources.some(source => source.commands[0]?.output === '');

export type DeclaredInput = {
	root: string;
	buildPath: string;
	choices: Choices;
	commands: CompileCommand[] | undefined;
};

export function generateDeclared(
	lists: DeclaredList[],
	{root, buildPath, choices, commands}: DeclaredInput,
): Declared {
	const result: Declared = {sources: [], tables: [], hooked: [], files: new Map()};
	const changes = (choices.set ?? []).map(parseCellChange);
	const paths = statePaths(buildPath);
	for (const list of lists) {
		const {name, target, lookup} = list;
		const own = commands?.filter(
			command => command.target === target && !isInside(paths.directory, command.file),
		);
		const like = own?.find(({flags}) => flags.language !== 'c++') ?? own?.[0];
		if (commands && !like) {
			throw new UserError(
				`${placeOfList(list)}: the build has no target ${target} with a source of its own.`,
				`Give ${name} a target that this configuration builds.`,
			);
		}
		const isChosen = ({precision}: Variant): boolean =>
			!lookup ||
			precision === 'any' ||
			!choices.precision?.length ||
			choices.precision.some(chosen => chosen === precision);
		const all = expand(list, changes).map(variant => ({
			...variant,
			isOn: variant.isOn && isChosen(variant),
		}));
		const architectures = like?.flags.architectures;
		const variants = all.filter(
			({arch}) => arch === generic || (architectures?.map(processorOf).includes(arch) ?? true),
		);
		const extension = path.extname(like?.file ?? '') || '.cpp';

		const units = unitsOf(list, variants).map(unit => {
			const file = `${name}.${digest(unit.label, 6)}${extension}`;
			const absolute = path.join(paths.declared, file);
			const home = unit.processors.length === 0 ? target : [target, ...unit.processors].join('.');
			// Until the hook has added a unit, it is priced with the flags of its target.
			const command =
				commands?.find(candidate => candidate.file === absolute) ??
				(like && {...like, file: absolute, output: '', target: home});
			result.sources.push({
				...declaredSource(list, unit, absolute),
				commands: command ? [command] : [],
			});
			result.files.set(`declared/${file}`, renderUnit(list, unit.statements));
			return {
				file,
				home,
				flags: unit.flags,
				architectures:
					architectures?.filter(arch => unit.processors.includes(processorOf(arch))) ?? [],
			};
		});
		result.files.set(`declared/${name}.hpp`, renderHeader(list, variants));
		if (lookup)
			result.files.set(`declared/${name}.lookup${extension}`, renderLookup(list, variants));
		result.hooked.push({
			name,
			target,
			like: like?.file ?? '',
			lookup: lookup && `${name}.lookup${extension}`,
			units,
		});
		const entries = all.map(
			({
				key,
				arch,
				precision,
				isOn,
				fields: {arch: _, precision: __, statement: ___, ...fields},
				shards,
				flags,
				place,
			}) => {
				const parameters = {
					...fields,
					...(shards ? {shards: String(shards)} : {}),
					...(flags.length > 0 ? {flags: flags.join(' ')} : {}),
				};
				return {
					key,
					arch,
					precision,
					count: Number(isOn),
					parameters,
					place: displayPath(root, place),
				};
			},
		);
		result.tables.push({
			name,
			path: list.file,
			format: 'declared',
			hasOwnCells: true,
			isBuiltByProject: false,
			isEditedInPlace: false,
			rows: entries.length,
			entries,
		});
	}
	const [first] = lists;
	if (first)
		result.files.set(
			'declared/origin.txt',
			`${digest(fs.readFileSync(first.file), 40)} ${first.file}`,
		);
	return result;
}
