import path from 'node:path';
import {stringify} from 'yaml';
import type {Choices} from '../../model/choices.ts';
import {uniqueBy} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {namesIn, writeIfChanged} from '../../support/files.ts';
import {packageRoot} from '../../support/package-root.ts';
import {loadConfigFile} from './file.ts';
import {configExtensions} from './places.ts';
import type {Config} from './schema.ts';

export type Preset = {name: string; file: string; config: Config};

const projectPresets = (root: string): string => path.join(root, '.shard-tui/presets');

/** The project's own presets come first, and hide built-in ones of the same name. */
export function listPresets(root: string): Preset[] {
	const directories = [projectPresets(root), path.join(packageRoot, 'presets')];
	const files = directories.flatMap(directory =>
		namesIn(directory)
			.filter(name => configExtensions.includes(path.extname(name)) && name !== 'schema.json')
			.map(name => path.join(directory, name)),
	);
	return uniqueBy(files, file => path.parse(file).name).map(loadPreset);
}

function loadPreset(file: string): Preset {
	const {config, lists} = loadConfigFile(file);
	const [list] = lists;
	if (list) {
		throw new UserError(
			`${file}:${list.line}: a preset cannot declare lists.`,
			'Move them to the config.',
		);
	}
	return {name: path.parse(file).name, file, config};
}

/** Returns the new file. */
export function savePreset(root: string, name: string, bases: string[], choices: Choices): string {
	if (!/^\w[\w.-]*$/.test(name))
		throw new UserError(`${name} cannot name a preset.`, 'Use letters, digits, dots and dashes.');
	const taken = listPresets(root).find(preset => preset.name === name);
	if (taken)
		throw new UserError(`There is already a preset ${name}: ${taken.file}`, 'Choose another name.');

	const file = path.join(projectPresets(root), `${name}.yaml`);
	const memory = choices.memory && `${Math.ceil(choices.memory / 2 ** 20)}M`;
	writeIfChanged(file, stringify({version: 1, extends: bases, ...choices, memory}));
	return file;
}

/** Other presets start from their own choices. Only the selection of files carries over. */
export function overridesUnder(
	presets: string[],
	earlier: {presets: string[]; overrides: Choices} | undefined,
): Choices {
	if (!earlier) return {};
	const isSame = presets.join() === earlier.presets.join();
	return isSame ? earlier.overrides : {only: earlier.overrides.only};
}
