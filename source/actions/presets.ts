import {findDropped} from '../lists/dropped.ts';
import {listPresets, overridesUnder, savePreset} from '../project/config/presets.ts';
import {resolveConfig} from '../project/config/resolve.ts';
import {sum, unique} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {choicesOf, type ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';

export type PresetEntry = {name: string; description: string};

export type PresetPreview = {
	total: number;
	turnedOff: number;
	/** Lists that the preset would reduce to their generic row, but that have none. */
	listsWithoutGeneric: number;
};

type Chosen = Pick<Planning, 'project' | 'overrides'>;

/** The presets that a user can pick. Those for one project apply by themselves. */
export const presetsOf = (root: string): PresetEntry[] =>
	listPresets(root)
		.filter(({config}) => !config.detect)
		.map(({name, config}) => ({name, description: config.description ?? ''}));

/** As `--preset name` would open the project. Undefined stands for `--preset none`. */
export function withPreset(options: ProjectOptions, name: string | undefined): ProjectOptions {
	const presets = name === undefined ? [] : [name];
	const earlier = {presets: options.presets ?? [], overrides: options.overrides ?? {}};
	return {...options, presets, overrides: overridesUnder(presets, earlier)};
}

/** What picking a preset would turn off. No file of the project is read again. */
export function previewPreset({project, overrides}: Chosen, name?: string): PresetPreview {
	const picked = withPreset({presets: project.presets, overrides}, name);
	const settings = resolveConfig(project.root, picked.presets ?? []);
	const choices = choicesOf({settings}, picked.overrides ?? {});
	const dropped = findDropped(project.sources, choices, settings.conventions.generic);
	const active = project.sources.flatMap(({instances}) => instances.filter(one => one.isActive));
	return {
		total: active.length,
		turnedOff: sum(active, ({id}) => Number(dropped.ids.has(id))),
		listsWithoutGeneric: unique(dropped.withoutGeneric.map(({instances}) => instances[0]?.list))
			.length,
	};
}

/** Saves today's choices for the team, and returns the file's path. */
export function savePresetAs({project, overrides}: Chosen, name: string): string {
	const file = savePreset(project.root, name.trim(), project.presets, overrides);
	return displayPath(project.root, file);
}
