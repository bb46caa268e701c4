import path from 'node:path';
import {type Choices, type Conventions, defaultConventions} from '../../model/choices.ts';
import {UserError} from '../../support/errors.ts';
import {statOf} from '../../support/files.ts';
import type {DeclaredList} from './declared-schema.ts';
import {loadConfigFile} from './file.ts';
import {findConfigFile} from './places.ts';
import {listPresets, type Preset} from './presets.ts';
import {type Config, choiceNames} from './schema.ts';

export type ResolvedConfig = {
	/** The names applied: the detected one, those that the config extends, then those asked for. */
	presets: string[];
	config: Config;
	conventions: Conventions;
	lists: DeclaredList[];
	choices: Choices;
};

/** A config or a preset. Later layers win. */
type Layer = {name?: string; file: string; config: Config};

export function resolveConfig(root: string, requested: string[]): ResolvedConfig {
	const available = listPresets(root);
	const file = findConfigFile(root);
	const own = file === undefined ? undefined : {file, ...loadConfigFile(file)};
	const named = [
		...available.filter(preset => isDetected(preset, root)),
		...(own ? [own] : []),
		...requested.map(name => findPreset(available, name, '--preset')),
	];
	const layers = withBases(named, available);
	const config = mergeLayers(layers);
	const choices = Object.entries(config).filter(([name]) => choiceNames.includes(name));
	return {
		presets: layers.flatMap(({name}) => name ?? []),
		config,
		conventions: conventionsOf(config),
		lists: own?.lists ?? [],
		choices: Object.fromEntries(choices),
	};
}

const isDetected = ({config: {detect = []}}: Preset, root: string): boolean =>
	detect.some(file => statOf(path.join(root, file)));

function findPreset(available: Preset[], name: string, namedIn: string): Preset {
	const preset = available.find(candidate => candidate.name === name);
	if (preset) return preset;
	throw new UserError(
		`${namedIn}: there is no preset ${name}.`,
		`Use one of: ${available.map(other => other.name).join(', ')}.`,
	);
}

/** Each layer once, after the presets that it extends. */
function withBases(named: Layer[], available: Preset[]): Layer[] {
	const ordered = new Set<Layer>();
	const add = (layer: Layer, extending: Layer[]): void => {
		for (const name of layer.config.extends ?? []) {
			const base = findPreset(available, name, layer.file);
			if (base === layer || extending.includes(base)) {
				throw new UserError(
					`${layer.file}: preset ${name} extends itself.`,
					'Remove it from extends.',
				);
			}
			if (!ordered.has(base)) add(base, [...extending, layer]);
		}
		ordered.add(layer);
	};
	for (const layer of named) add(layer, []);
	return [...ordered];
}

function mergeLayers(layers: Layer[]): Config {
	let merged: Config = {};
	for (const {config} of layers) {
		merged = {
			...merged,
			...config,
			generic: {...merged.generic, ...config.generic},
			switches: {...merged.switches, ...config.switches},
		};
	}
	return merged;
}

const conventionsOf = ({registrars, listTypes, generic}: Config): Conventions => ({
	registrars: registrars ?? defaultConventions.registrars,
	listTypes: listTypes ?? defaultConventions.listTypes,
	generic: {...defaultConventions.generic, ...generic},
});
