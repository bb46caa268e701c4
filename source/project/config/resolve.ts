import fs from 'node:fs';
import path from 'node:path';
import {stringify} from 'yaml';
import {type Choices, type Conventions, defaultConventions} from '../../model/choices.ts';
import {UserError} from '../../support/errors.ts';
import {statOf, writeIfChanged} from '../../support/files.ts';
import {packageRoot} from '../../support/package-root.ts';
import type {DeclaredList} from './declared-schema.ts';
import {loadConfigFile} from './file.ts';
import {configExtensions, findConfigFile} from './places.ts';
import type {Config} from './schema.ts';

export type Preset = {name: string; file: string; config: Config};

function loadPreset(file: string): Config {
	const {
		config,
		lists: [list],
	} = loadConfigFile(file);
	if (list)
		throw new UserError(
			`${file}:${list.line}: a preset cannot declare lists.`,
			'Move them to the config.',
		);
	return config;
}

const projectPresets = (root: string): string => path.join(root, '.shard-tui/presets');

/** The project's own presets come first, and hide built-in ones of the same name. */
export function listPresets(root: string): Preset[] {
	const presets = [projectPresets(root), path.join(packageRoot, 'presets')].flatMap(directory =>
		(statOf(directory)?.isDirectory() ? fs.readdirSync(directory).sort() : [])
			.filter(name => configExtensions.includes(path.extname(name)) && name !== 'schema.json')
			.map(name => ({name: path.parse(name).name, file: path.join(directory, name)})),
	);
	return presets
		.filter(({name}, index) => presets.findIndex(other => other.name === name) === index)
		.map(preset => ({...preset, config: loadPreset(preset.file)}));
}

export type ResolvedConfig = {
	/** The names applied: the detected one, those that the config extends, then those asked for. */
	presets: string[];
	config: Config;
	conventions: Conventions;
	lists: DeclaredList[];
	choices: Choices;
};

export function resolveConfig(root: string, requested: string[]): ResolvedConfig {
	const available = listPresets(root);
	const applied: string[] = [];
	const expand = (name: string, from: string, chain: string[]): Config[] => {
		const preset = available.find(candidate => candidate.name === name);
		if (!preset)
			throw new UserError(
				`${from}: there is no preset ${name}.`,
				`Use one of: ${available.map(other => other.name).join(', ')}.`,
			);
		if (chain.includes(name))
			throw new UserError(`${from}: preset ${name} extends itself.`, 'Remove it from extends.');
		if (applied.includes(name)) return [];
		const layers = layersOf(preset.config, preset.file, [...chain, name]);
		applied.push(name);
		return layers;
	};
	const layersOf = (config: Config, file: string, chain: string[]): Config[] => [
		...(config.extends ?? []).flatMap(name => expand(name, file, chain)),
		config,
	];

	const detected = available.filter(({config}) =>
		config.detect?.some(file => statOf(path.join(root, file))),
	);
	const file = findConfigFile(root);
	const own = file === undefined ? undefined : loadConfigFile(file);
	const layers = [
		...detected.flatMap(({name}) => expand(name, root, [])),
		...(own ? layersOf(own.config, file!, []) : []),
		...requested.flatMap(name => expand(name, '--preset', [])),
	];
	const config = layers.reduce<Config>(
		(base, layer) => ({
			...base,
			...layer,
			generic: {...base.generic, ...layer.generic},
			switches: {...base.switches, ...layer.switches},
		}),
		{},
	);
	const {registrars = defaultConventions.registrars, listTypes = defaultConventions.listTypes} =
		config;
	const {only, jobs, memory, strategy, shards, listShards, arch, precision, genericOnly, set} =
		config;
	return {
		presets: applied,
		config,
		conventions: {
			registrars,
			listTypes,
			generic: {...defaultConventions.generic, ...config.generic},
		},
		lists: own?.lists ?? [],
		choices: {only, jobs, memory, strategy, shards, listShards, arch, precision, genericOnly, set},
	};
}

export function savePreset(
	root: string,
	name: string,
	bases: string[],
	{memory, ...choices}: Choices,
): string {
	if (!/^\w[\w.-]*$/.test(name))
		throw new UserError(`${name} cannot name a preset.`, 'Use letters, digits, dots and dashes.');
	const taken = listPresets(root).find(preset => preset.name === name);
	if (taken)
		throw new UserError(`There is already a preset ${name}: ${taken.file}`, 'Choose another name.');
	const file = path.join(projectPresets(root), `${name}.yaml`);
	writeIfChanged(
		file,
		stringify({
			version: 1,
			extends: bases,
			...choices,
			memory: memory && `${Math.ceil(memory / 2 ** 20)}M`,
		}),
	);
	return file;
}
