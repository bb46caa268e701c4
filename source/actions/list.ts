import type {Skipped} from '../lists/types.ts';
import type {Progress} from '../model/progress.ts';
import {describeBasis} from '../plan/explain.ts';
import {groupBy, sum} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {type Account, accountOf, activeInstances} from '../workspace/account.ts';
import type {Project, ProjectOptions} from '../workspace/load.ts';
import {tableNotices} from '../workspace/notices.ts';
import {baselineOf} from '../workspace/outlook.ts';
import type {Planning} from '../workspace/planning.ts';
import {previewProject} from './open.ts';

export type ListedFile = {
	path: string;
	format: string;
	instances: number;
	target?: string;
	pieces?: number;
};

/** `path` and `line` show the cause, which may lie in a header of `source`. */
type ListedSkip = {path: string; line: number; reason: string; fix?: string; source: string};

/** What a project holds. Paths are relative to the source directory where they lie in it. */
export type Listing = {
	isConfigured: boolean;
	account: Account;
	/** Whether the account's times are measured, learned or guessed. */
	basis: string;
	files: ListedFile[];
	lists: Array<{name: string; instances: number; files: number}>;
	skipped: ListedSkip[];
	/** Files with lists that this configuration does not compile. */
	unbuilt: string[];
	notices: string[];
};

export async function listProject(options: ProjectOptions, progress: Progress): Promise<Listing> {
	const planning = await previewProject(
		{...options, expandsAll: true},
		{...progress, skipsChecks: true},
	);
	const {project} = planning;
	return {
		isConfigured: project.build !== undefined,
		account: accountOf(planning),
		basis: describeBasis(baselineOf(planning)),
		files: listFiles(project),
		lists: listLists(planning),
		skipped: project.skipped.map(entry => skippedJson(project.root, entry)),
		unbuilt: project.unbuilt.map(file => displayPath(project.root, file)),
		notices: tableNotices(planning),
	};
}

export function skippedJson(root: string, {path, file, line, reason, fix}: Skipped): ListedSkip {
	return {path: displayPath(root, file), line, reason, fix, source: displayPath(root, path)};
}

const ownTables = ({tables}: Project) => tables.filter(table => table.isBuiltByProject);

/** A file may hold several tables, and the config several declared lists. */
export function listFiles(project: Project): ListedFile[] {
	const {root, sources, declared} = project;
	const configFiles = new Map(declared.sources.map(source => [source, source.instances[0]?.file]));
	const parts: ListedFile[] = [
		...sources.map(source => ({
			path: configFiles.get(source) ?? source.path,
			format: source.format.name,
			instances: activeInstances(source),
			target: source.commands[0]?.target,
			pieces: source.pieces?.length,
		})),
		...ownTables(project).map(({path, format, rows}) => ({path, format, instances: rows})),
	];
	return Array.from(
		groupBy(parts, part => part.path),
		([path, members]) => ({
			...members[0],
			path: displayPath(root, path),
			instances: sum(members, part => part.instances),
		}),
	);
}

const listLists = ({project, workload}: Planning): Listing['lists'] => [
	...workload.lists.map(({name, items, sources}) => ({
		name,
		instances: items.length,
		files: sources.length,
	})),
	...ownTables(project).map(({name, rows}) => ({name, instances: rows, files: 1})),
];
