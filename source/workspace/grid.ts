import {findDropped} from '../lists/dropped.ts';
import {precisionsOf} from '../lists/precision.ts';
import {type Entry, entriesFor, type Table} from '../lists/tables.ts';
import {anyArchitecture, processorOf} from '../model/architecture.ts';
import type {Choices} from '../model/choices.ts';
import {precisions as allPrecisions, type Precision, parsePrecision} from '../model/precision.ts';
import {originalValue} from '../state/cache-changes.ts';
import {sum, unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import type {Project} from './load.ts';
import {architectureVariable, configuredArchitectures} from './switches.ts';

/** A table, or one of its keys. Without a subject, the grid shows the whole selection. */
export type Subject = {table: string; key?: string};

export type Cell = {
	/** What a toggle turns off, or on again. */
	count: number;
	/** Instances that name the precision, but that a toggle leaves as they are. */
	kept: number;
	isOn: boolean;
	isOverride: boolean;
	entries: Entry[];
};

/** Precisions against architectures. */
export type Grid = {
	architectures: string[];
	precisions: string[];
	/** Whether one cell can differ from its row and column. */
	hasOwnCells: boolean;
	isArchitectureOn(arch: string): boolean;
	isPrecisionOn(precision: string): boolean;
	/** The instances that toggling a precision turns off, or on again, under the other choices. */
	toggleCount(precision: string): number;
	cell(arch: string, precision: string): Cell;
};

type Chosen = {project: Project; choices: Choices};

/** The only column of a build without device code. */
const host = 'host';

export const findTable = ({tables}: Pick<Project, 'tables'>, name: string): Table | undefined =>
	tables.find(table => table.name === name);

export function gridOf(chosen: Chosen, subject?: Subject): Grid {
	const table = subject && findTable(chosen.project, subject.table);
	return table?.hasOwnCells ? tableGrid(chosen, table, subject?.key) : selectionGrid(chosen);
}

export function toggleArchitecture({project}: Chosen, grid: Grid, arch: string): Choices {
	const real = grid.architectures.filter(name => name !== anyArchitecture && name !== host);
	if (!real.includes(arch))
		throw new UserError(`${arch} is always built.`, 'Choose an architecture.');
	const kept = real.filter(name => grid.isArchitectureOn(name) !== (name === arch));
	assertSomeAreKept(kept, 'architecture');
	const wasSwitched = Boolean(project.stored?.choices.arch?.length);
	const isAsConfigured = !wasSwitched && kept.join() === configuredArchitectures(project).join();
	return {arch: isAsConfigured ? [] : kept};
}

export function togglePrecision(grid: Grid, precision: string): Choices {
	if (!parsePrecision(precision))
		throw new UserError(`${precision} has no switch.`, 'Choose another precision.');
	const known = allPrecisions.filter(name => grid.precisions.includes(name));
	const kept = known.filter(name => grid.isPrecisionOn(name) !== (name === precision));
	assertSomeAreKept(kept, 'precision');
	return {precision: kept.length === known.length ? [] : kept};
}

function assertSomeAreKept(kept: string[], noun: string): void {
	if (kept.length === 0) throw new UserError(`This is the last ${noun}.`, 'Turn another on first.');
}

function tableGrid(chosen: Chosen, table: Table, key: string | undefined): Grid {
	const entries = table.entries.filter(entry => key === undefined || entry.key === key);
	const {architectures, isArchitectureOn} = columnsOf(chosen, entries, table.isBuiltByProject);
	return {
		architectures: [anyArchitecture, ...architectures],
		precisions: inOrder(entries.map(entry => entry.precision)),
		hasOwnCells: true,
		isArchitectureOn,
		isPrecisionOn: precision => isPrecisionOn(chosen.choices, precision),
		toggleCount: precision => sum(entries, entry => Number(entry.precision === precision)),
		cell(arch, precision) {
			const applying = entriesFor(entries, arch, precision);
			const count = sum(applying, entry => entry.count);
			const isOverride = applying.some(entry => entry.arch !== anyArchitecture);
			return {count, kept: 0, isOn: count > 0, isOverride, entries: applying};
		},
	};
}

function selectionGrid(chosen: Chosen): Grid {
	const {project, choices} = chosen;
	const tables = project.tables.filter(table => table.isBuiltByProject);
	const entries = tables.flatMap(table => table.entries);
	const {architectures, isArchitectureOn} = columnsOf(chosen, entries, true);
	const naming = countByPrecision(project);
	// The project's own switch takes a precision's files out of the build, and so out of the count.
	const switchable = Object.keys(project.settings.config.switches?.precisionList?.names ?? {});
	const precisions = inOrder([
		...naming.keys(),
		...project.tables.flatMap(table => table.entries.map(entry => entry.precision)),
		...(choices.precision?.length ? switchable : []),
	]);
	const toggleCount = toggleCounter(chosen, precisions);
	return {
		architectures: architectures.length > 0 ? architectures : [host],
		precisions,
		hasOwnCells: false,
		isArchitectureOn,
		isPrecisionOn: precision => isPrecisionOn(choices, precision),
		toggleCount,
		cell(arch, precision) {
			const applying = tables.flatMap(table => entriesFor(table.entries, arch, precision));
			return {
				count: toggleCount(precision) + sum(applying, entry => entry.count),
				kept: Math.max(0, (naming.get(precision) ?? 0) - toggleCount(precision)),
				isOn: isArchitectureOn(arch) && isPrecisionOn(choices, precision),
				isOverride: false,
				entries: applying,
			};
		},
	};
}

/** The known precisions from narrow to wide, then any others. */
const inOrder = (names: string[]): string[] =>
	unique([...allPrecisions.filter(name => names.includes(name)), ...names]);

function isPrecisionOn({precision: chosen = []}: Choices, name: string): boolean {
	const precision = parsePrecision(name);
	return !precision || chosen.length === 0 || chosen.includes(precision);
}

function countByPrecision({sources}: Project): Map<string, number> {
	const counts = new Map<string, number>();
	for (const source of sources) {
		for (const instance of source.instances.filter(({isActive}) => isActive)) {
			for (const precision of precisionsOf(source, instance))
				counts.set(precision, (counts.get(precision) ?? 0) + 1);
		}
	}
	return counts;
}

/** Asks the rule that really drops instances, so that the count cannot differ from the effect. */
function toggleCounter({project, choices}: Chosen, shown: string[]): Grid['toggleCount'] {
	const {sources, settings, declared} = project;
	const countOff = (precision: Precision[]): number =>
		findDropped(sources, {...choices, precision}, settings.conventions.generic).ids.size;
	const on = allPrecisions.filter(name => shown.includes(name) && isPrecisionOn(choices, name));
	const offNow = countOff(choices.precision ?? []);
	const counts = new Map<string, number>();
	return name =>
		counts.getOrInsertComputed(name, () => {
			const precision = parsePrecision(name);
			if (!precision) return 0;
			const isOn = on.includes(precision);
			const toggled = isOn ? on.filter(other => other !== precision) : [...on, precision];
			// An empty choice would mean all of them.
			const others = allPrecisions.filter(other => !shown.includes(other));
			const offThen = countOff(toggled.length > 0 ? toggled : others);
			return Math.abs(offThen - offNow) + (declared.switchable.get(precision) ?? 0);
		});
}

/** The architectures of the build, then those that only a table names. */
function columnsOf(
	chosen: Chosen,
	entries: Entry[],
	isBuiltByProject: boolean,
): Pick<Grid, 'architectures' | 'isArchitectureOn'> {
	const built = knownArchitectures(chosen);
	const processors = new Set([anyArchitecture, ...built.map(processorOf)]);
	const named = unique(entries.map(({arch}) => arch))
		.filter(arch => !processors.has(arch))
		.sort();
	const byDefault = built.length === 0 && isBuiltByProject ? named : built;
	const picked = chosen.choices.arch ?? [];
	const on = [anyArchitecture, host, ...(picked.length > 0 ? picked : byDefault)];
	return {architectures: [...built, ...named], isArchitectureOn: arch => on.includes(arch)};
}

/** Those of the build, also where a choice has since switched one off. */
function knownArchitectures({project, choices}: Chosen): string[] {
	const names = [
		...architecturesBeforeSwitch(project),
		...configuredArchitectures(project),
		...(choices.arch ?? []),
	];
	return unique(names).filter(Boolean);
}

function architecturesBeforeSwitch(project: Project): string[] {
	const {build} = project;
	const variable = build && architectureVariable(project, build);
	if (!variable) return [];
	const original = originalValue(build, variable);
	return original && original !== build.cache.get(variable) ? original.split(';') : [];
}
