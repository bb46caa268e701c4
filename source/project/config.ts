import fs from 'node:fs';
import path from 'node:path';
import {cosmiconfigSync} from 'cosmiconfig';
import {isMap, isNode, isScalar, LineCounter, parseDocument, stringify} from 'yaml';
import {UserError} from '../support/errors.ts';
import {isFile, statOf, writeIfChanged} from '../support/files.ts';
import {packageRoot} from '../support/package-root.ts';
import {type Config, configSchema} from './config-schema.ts';
import {type Choices, type Conventions, defaultConventions} from './settings.ts';

export type Preset = {name: string; file: string; config: Config};

export const configName = 'shard-tui.config.yaml';
const extensions = ['.yaml', '.yml', '.json'];
const searchPlaces = [
	...extensions.map(extension => `shard-tui.config${extension}`),
	'.shard-tuirc',
	...extensions.map(extension => `.shard-tuirc${extension}`),
];
const maximumConfigBytes = 2 ** 20;

/** YAML holds JSON, so one parser reads both and knows every value's line. Nothing is ever executed. */
function parseConfig(file: string, text: string): Config {
	if (text.length > maximumConfigBytes)
		throw new UserError(`${file} is larger than the limit of 1 MB.`, 'Check that it is a config.');
	const lineCounter = new LineCounter();
	// YAML forbids tabs as indentation, but editors insert them.
	const document = parseDocument(
		text.replaceAll(/^\t+/gm, tabs => '    '.repeat(tabs.length)),
		{lineCounter, prettyErrors: false},
	);
	const place = (offset = 0): string => `${file}:${lineCounter.linePos(offset).line}`;
	const [syntaxError] = document.errors;
	if (syntaxError)
		throw new UserError(
			`${place(syntaxError.pos[0])}: ${syntaxError.message}.`,
			'Fix the syntax on that line. Text that starts with * needs quotes.',
		);
	let data: unknown;
	try {
		data = document.toJS({reviver: (_key, value) => value ?? undefined});
	} catch (error) {
		throw new UserError(`${file}: ${(error as Error).message}.`, 'Text that starts with * needs quotes.');
	}
	const result = configSchema.safeParse(data ?? {});
	if (result.success) return result.data;

	const issue = result.error.issues[0]!;
	const keys = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
	const parent = document.getIn(keys.slice(0, -1), true);
	const key = isMap(parent)
		? parent.items.find(pair => isScalar(pair.key) && pair.key.value === keys.at(-1))?.key
		: parent;
	const where = place(isNode(key) ? key.range?.[0] : 0);
	if (issue.code === 'unrecognized_keys') {
		throw new UserError(
			`${where}: there is no option ${keys.join('.')}.`,
			`Remove it. The options are: ${Object.keys(configSchema.shape).slice(1).join(', ')}.`,
		);
	}
	throw new UserError(`${where}: bad value for ${keys.join('.') || 'the config'}.`, issue.message);
}

const loaders = Object.fromEntries([...extensions, 'noExt'].map(extension => [extension, parseConfig]));
const explorer = (): ReturnType<typeof cosmiconfigSync> =>
	cosmiconfigSync('shard-tui', {searchPlaces, loaders, searchStrategy: 'none', cache: false});

export const findConfigFile = (root: string): string | undefined =>
	searchPlaces.map(name => path.join(root, name)).find(isFile);

const loadFile = (file: string): Config => (explorer().load(file)?.config as Config | undefined) ?? {};

const projectPresets = (root: string): string => path.join(root, '.shard-tui/presets');

/** The project's own presets come first, and hide built-in ones of the same name. */
export function listPresets(root: string): Preset[] {
	const presets = [projectPresets(root), path.join(packageRoot, 'presets')].flatMap(directory =>
		(statOf(directory)?.isDirectory() ? fs.readdirSync(directory).sort() : [])
			.filter(name => extensions.includes(path.extname(name)) && name !== 'schema.json')
			.map(name => ({name: path.parse(name).name, file: path.join(directory, name)})),
	);
	return presets
		.filter(({name}, index) => presets.findIndex(other => other.name === name) === index)
		.map(preset => ({...preset, config: loadFile(preset.file)}));
}

export type ResolvedConfig = {
	/** The names applied: the detected one, those that the config extends, then those asked for. */
	presets: string[];
	config: Config;
	conventions: Conventions;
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
		if (chain.includes(name)) throw new UserError(`${from}: preset ${name} extends itself.`, 'Remove it from extends.');
		if (applied.includes(name)) return [];
		const layers = layersOf(preset.config, preset.file, [...chain, name]);
		applied.push(name);
		return layers;
	};
	const layersOf = (config: Config, file: string, chain: string[]): Config[] => [
		...(config.extends ?? []).flatMap(name => expand(name, file, chain)),
		config,
	];

	const detected = available.filter(({config}) => config.detect?.some(file => statOf(path.join(root, file))));
	const file = findConfigFile(root);
	const layers = [
		...detected.flatMap(({name}) => expand(name, root, [])),
		...(file ? layersOf(loadFile(file), file, []) : []),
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
	const {registrars = defaultConventions.registrars, listTypes = defaultConventions.listTypes} = config;
	const {only, jobs, memory, strategy, shards, listShards, arch, precision, genericOnly} = config;
	return {
		presets: applied,
		config,
		conventions: {registrars, listTypes, generic: {...defaultConventions.generic, ...config.generic}},
		choices: {only, jobs, memory, strategy, shards, listShards, arch, precision, genericOnly},
	};
}

export function savePreset(root: string, name: string, bases: string[], {memory, ...choices}: Choices): string {
	if (!/^\w[\w.-]*$/.test(name))
		throw new UserError(`${name} cannot name a preset.`, 'Use letters, digits, dots and dashes.');
	const taken = listPresets(root).find(preset => preset.name === name);
	if (taken) throw new UserError(`There is already a preset ${name}: ${taken.file}`, 'Choose another name.');
	const file = path.join(projectPresets(root), `${name}.yaml`);
	writeIfChanged(
		file,
		stringify({version: 1, extends: bases, ...choices, memory: memory && `${Math.ceil(memory / 2 ** 20)}M`}),
	);
	return file;
}
