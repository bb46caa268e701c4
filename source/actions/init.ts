import path from 'node:path';
import {stringify} from 'yaml';
import type {Progress} from '../model/progress.ts';
import {configName, findConfigFile} from '../project/config/places.ts';
import {locate} from '../project/locate.ts';
import {sum} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {writeIfChanged} from '../support/files.ts';
import {plural} from '../support/text.ts';
import type {Project, ProjectOptions} from '../workspace/load.ts';
import {listFiles} from './list.ts';
import {readProject} from './open.ts';

/** Writes a first config, and returns its file. */
export async function initConfig(options: ProjectOptions, progress: Progress): Promise<string> {
	const {root} = locate(options);
	const existing = findConfigFile(root);
	if (existing)
		throw new UserError(`${existing} already exists.`, 'Edit it, or delete it to start again.');

	const {project} = await readProject(options, {...progress, skipsChecks: true});
	const file = path.join(root, configName);
	writeIfChanged(file, configText(project));
	return file;
}

const inline = (values: string[]): string =>
	stringify(values, {collectionStyle: 'flow', flowCollectionPadding: false}).trim();

function configText(project: Project): string {
	const {presets, conventions} = project.settings;
	const files = listFiles(project);
	const instances = sum(files, file => file.instances);
	const bases = presets.length > 0 ? `extends: ${inline(presets)}\n` : '';
	return `# shard-tui found ${plural(instances, 'instance')} in ${plural(files.length, 'file')}.
version: 1
${bases}
# Functions that append each element of a list in order, as in registrar(output, List{}).
registrars: ${inline(conventions.registrars)}

# Defaults for everyone. Flags and the screens override them.
# only: ['src/gemm/**']
# jobs: 16
# memory: 64G
# precision: [f16, bf16]

# Costs to share, from: shard-tui costs --export shard-tui.costs.json
# costs: shard-tui.costs.json
`;
}
