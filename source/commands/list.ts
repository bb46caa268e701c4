import {placeOf} from '../lists/describe.ts';
import {groupBy, sum} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {columns, plural} from '../support/text.ts';
import {loadProject, type Project} from '../workspace/load.ts';
import {preparePlanning} from '../workspace/planning.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

type Listed = {path: string; format: string; instances: number; target?: string; pieces?: number};

function listedFiles({root, sources, tables, declared}: Project): Listed[] {
	const parts = [
		...sources.map(source => ({
			path: declared.sources.includes(source) ? source.instances[0]!.file : source.path,
			format: source.format.name,
			instances: sum(source.instances, instance => Number(instance.isActive)),
			target: source.commands[0]?.target,
			pieces: source.pieces?.length,
		})),
		...tables
			.filter(table => table.isBuiltByProject)
			.map(({path, format, rows}) => ({path, format, instances: rows})),
	];
	return Array.from(
		groupBy(parts, part => part.path),
		([path, members]) => ({
			...members[0]!,
			path: displayPath(root, path),
			instances: sum(members, part => part.instances),
		}),
	);
}

const listRows = (project: Project): string[][] => [
	['instances', 'files', 'list'],
	...preparePlanning(project).workload.lists.map(({items, sources, name}) => [
		String(items.length),
		String(sources.length),
		name,
	]),
	...project.tables
		.filter(table => table.isBuiltByProject)
		.map(({rows, name}) => [String(rows), '1', name]),
];

export const list: Handler<{lists?: boolean}> = options => {
	const project = loadProject(projectOptions(options));
	const {root, skipped, unbuilt, settings} = project;
	const files = listedFiles(project);
	if (options.json) {
		return printJson({
			sources: files,
			skipped: skipped.map(({path, file, line, reason}) => ({
				path: displayPath(root, file),
				line,
				reason,
				source: displayPath(root, path),
			})),
			unbuilt: unbuilt.map(file => displayPath(root, file)),
		});
	}
	const rows = options.lists
		? listRows(project)
		: [
				['instances', 'format', 'source'],
				...files.map(file => [String(file.instances), file.format, file.path]),
			];
	if (rows.length > 1) print(columns(rows, 'rll').join('\n'), '');
	for (const entry of skipped)
		print(
			`Left whole: ${placeOf(root, entry)}: ${entry.reason}${entry.file === entry.path ? '' : ` (for ${displayPath(root, entry.path)})`}`,
		);
	const notCompiled =
		unbuilt.length > 0 ? `; ${unbuilt.length} not compiled in this configuration` : '';
	print(
		`${plural(
			sum(files, file => file.instances),
			'instance',
		)} in ${plural(files.length, 'file')}; ${skipped.length} left whole${notCompiled}`,
	);
	if (files.length + skipped.length === 0) {
		print(
			`No lists found. If yours are passed to another function than ${settings.conventions.registrars.join(' or ')}, name it under registrars in the config (shard-tui init).`,
		);
	}
};
