import type {Choices} from '../model/choices.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {CommonOptions} from './options.ts';

export function projectOptions(options: CommonOptions): ProjectOptions {
	const {only, strategy, arch, precision, genericOnly, jobs, memory, shards, set} = options;
	const overrides: Choices = Object.fromEntries(
		Object.entries({only, strategy, arch, precision, set}).filter(
			([, value]) => value !== undefined,
		),
	);
	// An entry that is present but undefined takes a remembered choice back.
	if (jobs !== undefined) overrides.jobs = jobs === 'auto' ? undefined : jobs;
	if (memory !== undefined) overrides.memory = memory === 'auto' ? undefined : memory;
	if (genericOnly !== undefined) overrides.genericOnly = genericOnly ? ['*'] : [];
	if (options.generic) overrides.genericOnly = options.generic;
	// A count means another thing under another strategy, so it does not carry over.
	if (shards || strategy)
		Object.assign(overrides, {shards: shards?.total, listShards: shards?.lists});
	return {source: options.source, build: options.build, presets: options.preset, overrides};
}
