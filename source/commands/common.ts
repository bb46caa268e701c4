import type {Choices} from '../model/choices.ts';
import type {Progress} from '../model/progress.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {CommonOptions} from './options.ts';
import {showStep} from './output.ts';

export const projectOptions = (options: CommonOptions): ProjectOptions => ({
	source: options.source,
	build: options.build,
	presets: options.preset,
	overrides: typedChoices(options),
});

export const progressOf = (signal: AbortSignal): Required<Progress> => ({signal, onStep: showStep});

/** An entry that is present but undefined takes a remembered choice back. */
function typedChoices(options: CommonOptions): Choices {
	const {only, strategy, arch, precision, keepNearest, lean, set} = options;
	const asTyped = Object.entries({only, strategy, arch, precision, keepNearest, lean, set});
	const choices: Choices = Object.fromEntries(asTyped.filter(([, value]) => value !== undefined));

	const {jobs, memory, genericOnly, generic, shards} = options;
	if (jobs !== undefined) choices.jobs = jobs === 'auto' ? undefined : jobs;
	if (memory !== undefined) choices.memory = memory === 'auto' ? undefined : memory;
	if (genericOnly !== undefined) choices.genericOnly = genericOnly ? ['*'] : [];
	if (generic) choices.genericOnly = generic;
	// A count means another thing under another strategy, so it does not carry over.
	if (shards || strategy) {
		choices.shards = shards?.total;
		choices.listShards = shards?.lists;
	}
	return choices;
}
