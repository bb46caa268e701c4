import {precisionsOf} from '../lists/precision.ts';
import {type Entry, entriesFor, type Table} from '../lists/tables.ts';
import {generic, processorOf} from '../model/architecture.ts';
import type {Choices} from '../model/choices.ts';
import {precisions as allPrecisions, type Precision, parsePrecision} from '../model/precision.ts';
import {originalValue} from '../state/cache-changes.ts';
import {cached, sum, unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import type {Project} from './load.ts';
import type {Planning} from './planning.ts';
import {architectureVariable, configuredArchitectures} from './switches.ts';

/** A table, or one of its keys. Without a subject, the grid shows the whole selection. */
export type Subject = {table: string; key?: string};

export type Cell = {count: number; isOn: boolean; isOverride: boolean; entries: Entry[]};

export type Grid = {
	architectures: string[];
	precisions: string[];
	/** Whether one cell can differ from its row and column. */
	hasOwnCells: boolean;
	isArchitectureOn(arch: string): boolean;
	isPrecisionOn(precision: string): boolean;
	cell(arch: string, precision: string): Cell;
};

const host = 'host';
const counts = new WeakMap<Project, Map<string, number>>();

function countsByPrecision(project: Project): Map<string, number> {
	return cached(counts, project, () => {
		const found = new Map<string, number>();
		for (const source of project.sources) {
			for (const instance of source.instances.filter(({isActive}) => isActive)) {
				for (const precision of precisionsOf(source, instance))
					found.set(precision, (found.get(precision) ?? 0) + 1);
			}
		}
		return found;
	});
}

/** Those of the build, also where a choice has since switched one off. */
function knownArchitectures(planning: Planning): string[] {
	const {project, choices} = planning;
	const variable = project.build && architectureVariable(project, project.build);
	const before = variable ? originalValue(project.build!, variable) : undefined;
	const original =
		variable && before !== project.build!.cache.get(variable) ? before?.split(';') : [];
	return unique([
		...(original ?? []),
		...configuredArchitectures(planning.project),
		...(choices.arch ?? []),
	]).filter(Boolean);
}

export const findTable = ({tables}: Project, name: string): Table | undefined =>
	tables.find(table => table.name === name);

export function gridOf(planning: Planning, subject?: Subject): Grid {
	const {project, choices} = planning;
	const own = subject && findTable(project, subject.table);
	const hasOwnCells = own !== undefined && own.hasOwnCells;
	const tables = hasOwnCells ? [own] : project.tables.filter(table => table.isBuiltByProject);
	const entries = tables
		.flatMap(table => table.entries)
		.filter(({key}) => subject?.key === undefined || key === subject.key);
	const instances = hasOwnCells ? new Map<string, number>() : countsByPrecision(project);

	const built = knownArchitectures(planning);
	const named = unique(entries.map(({arch}) => arch))
		.filter(arch => arch !== generic && !built.map(processorOf).includes(arch))
		.sort();
	const architectures = [...(hasOwnCells ? [generic] : []), ...built, ...named];
	const switched = hasOwnCells
		? []
		: Object.keys(project.settings.config.switches?.precisionList?.names ?? {});
	const present = new Set<string>([
		...instances.keys(),
		...entries.map(({precision}) => precision),
		...(choices.precision?.length ? switched : []),
	]);
	const isArchitectureOn = (arch: string): boolean =>
		arch === generic ||
		arch === host ||
		(choices.arch?.length
			? choices.arch
			: built.length > 0 || own?.isBuiltByProject === false
				? built
				: named
		).includes(arch);
	const isPrecisionOn = (precision: string): boolean =>
		!choices.precision?.length ||
		!parsePrecision(precision) ||
		choices.precision.some(chosen => chosen === precision);
	return {
		architectures: architectures.length > 0 ? architectures : [host],
		precisions: unique([...allPrecisions.filter(name => present.has(name)), ...present]),
		hasOwnCells,
		isArchitectureOn,
		isPrecisionOn,
		cell(arch, precision) {
			const applying = tables.flatMap(table =>
				entriesFor(hasOwnCells ? entries : table.entries, arch, precision),
			);
			const count = (instances.get(precision) ?? 0) + sum(applying, entry => entry.count);
			const isOn = hasOwnCells ? count > 0 : isArchitectureOn(arch) && isPrecisionOn(precision);
			return {
				count,
				isOn,
				isOverride: hasOwnCells && applying.some(entry => entry.arch !== generic),
				entries: applying,
			};
		},
	};
}

function toggled(
	all: string[],
	isOn: (name: string) => boolean,
	name: string,
	noun: string,
): string[] {
	const kept = all.filter(other => isOn(other) !== (other === name));
	if (kept.length === 0) throw new UserError(`This is the last ${noun}.`, 'Turn another on first.');
	return kept;
}

export function toggleArchitecture(planning: Planning, grid: Grid, arch: string): Choices {
	const real = grid.architectures.filter(name => name !== generic && name !== host);
	if (!real.includes(arch))
		throw new UserError(`${arch} is always built.`, 'Choose an architecture.');
	const kept = toggled(real, name => grid.isArchitectureOn(name), arch, 'architecture');
	const isAsConfigured =
		!planning.project.stored?.choices.arch?.length &&
		kept.join() === configuredArchitectures(planning.project).join();
	return {arch: isAsConfigured ? [] : kept};
}

export function togglePrecision(grid: Grid, precision: string): Choices {
	const known = grid.precisions.filter(name => parsePrecision(name));
	if (!known.includes(precision))
		throw new UserError(`${precision} has no switch.`, 'Choose another precision.');
	const kept = toggled(
		known,
		name => grid.isPrecisionOn(name),
		precision,
		'precision',
	) as Precision[];
	return {precision: kept.length === known.length ? [] : kept};
}
