import {placeOf} from '../lists/describe.ts';
import type {Source} from '../lists/types.ts';
import {loadProject} from '../project/load.ts';
import {preparePlanning} from '../project/planning.ts';
import {sum} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {columns, plural} from '../support/text.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

const countOf = (source: Source): number => sum(source.instances, instance => Number(instance.isActive));

export const list: Handler<{lists?: boolean}> = options => {
	const project = loadProject(projectOptions(options));
	const {root, sources, skipped, unbuilt} = project;
	if (options.json) {
		return printJson({
			sources: sources.map(source => ({
				path: displayPath(root, source.path),
				format: source.format.name,
				instances: countOf(source),
				target: source.commands[0]?.target,
				pieces: source.pieces?.length,
			})),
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
		? [
				['instances', 'files', 'list'],
				...preparePlanning(project).workload.lists.map(({items, sources: users, name}) => [
					String(items.length),
					String(users.length),
					name,
				]),
			]
		: [
				['instances', 'format', 'source'],
				...sources.map(source => [String(countOf(source)), source.format.name, displayPath(root, source.path)]),
			];
	print(
		...(rows.length > 1 ? [...columns(rows, 'rll'), ''] : []),
		...skipped.map(
			entry =>
				`Left whole: ${placeOf(root, entry)}: ${entry.reason}${entry.file === entry.path ? '' : ` (for ${displayPath(root, entry.path)})`}`,
		),
		`${plural(sum(sources, countOf), 'instance')} in ${plural(sources.length, 'file')}; ${skipped.length} left whole${unbuilt.length > 0 ? `; ${unbuilt.length} not compiled in this configuration` : ''}`,
		...(sources.length + skipped.length === 0
			? [
					`No lists found. If yours are passed to another function than ${project.settings.conventions.registrars.join(' or ')}, name it under registrars in the config (shard-tui init).`,
				]
			: []),
	);
};
