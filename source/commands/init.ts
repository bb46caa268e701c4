import path from 'node:path';
import {stringify} from 'yaml';
import {configName, findConfigFile} from '../project/config/places.ts';
import {sum} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {writeIfChanged} from '../support/files.ts';
import {plural} from '../support/text.ts';
import {loadProject} from '../workspace/load.ts';
import {projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {print, printJson} from './output.ts';

export const init: Handler = options => {
	const {root, sources, settings} = loadProject(projectOptions(options));
	const existing = findConfigFile(root);
	if (existing)
		throw new UserError(`${existing} already exists.`, 'Edit it, or delete it to start again.');
	const inline = (values: string[]): string =>
		stringify(values, {collectionStyle: 'flow', flowCollectionPadding: false}).trim();
	const file = path.join(root, configName);
	writeIfChanged(
		file,
		`# shard-tui found ${plural(
			sum(sources, source => source.instances.length),
			'instance',
		)} in ${plural(sources.length, 'file')}.
version: 1
${settings.presets.length > 0 ? `extends: ${inline(settings.presets)}\n` : ''}
# Functions that append each element of a list in order, as in registrar(output, List{}).
registrars: ${inline(settings.conventions.registrars)}

# Defaults for everyone. Flags and the screens override them.
# only: ['src/gemm/**']
# jobs: 16
# memory: 64G
# precision: [f16, bf16]

# Costs to share, from: shard-tui costs --export shard-tui.costs.json
# costs: shard-tui.costs.json
`,
	);
	if (options.json) printJson({path: configName});
	else print(`Wrote ${file}`);
};
