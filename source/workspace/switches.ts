import type {Choices} from '../model/choices.ts';
import type {Flags} from '../model/compile.ts';
import type {Precision} from '../model/precision.ts';
import type {CacheChanges} from '../project/configure.ts';
import {compilerEnvironment} from '../project/flags.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {differingChanges, originalValue, undoChanges} from '../state/cache-changes.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {lastLines, run} from '../support/run.ts';
import type {Project} from './load.ts';

/* A switch is a cache variable by which the project itself picks architectures or precisions. */

type Switched = Pick<Project, 'settings' | 'currentCommands'>;

const hookVariables = ['CMAKE_PROJECT_INCLUDE', 'CMAKE_EXPORT_COMPILE_COMMANDS'];

/** The switches for these choices, where they differ from the cache. Any other is undone. */
export function switchChanges(
	project: Switched,
	build: BuildDirectory,
	{arch = [], precision = []}: Choices,
): CacheChanges {
	const undone = undoChanges(build);
	for (const name of hookVariables) delete undone[name];
	return differingChanges(build, {
		...undone,
		...architectureSwitch(project, build, arch),
		...precisionSwitches(project, build, precision),
	});
}

export function architectureVariable(project: Switched, build: BuildDirectory): string | undefined {
	const names = [...(project.settings.config.switches?.arch ?? [])];
	const language = deviceFlags(project)?.language;
	if (language) names.push(`CMAKE_${language.toUpperCase()}_ARCHITECTURES`);
	return names.find(name => build.cache.get(name));
}

export function configuredArchitectures(project: Pick<Project, 'originalCommands'>): string[] {
	const flags = unique(project.originalCommands.map(command => command.flags));
	return unique(flags.flatMap(({architectures}) => architectures));
}

/** Asks the compiler with a dry run, so that its own rules judge suffixes and combinations. */
export async function assertArchitecturesExist(
	project: Pick<Project, 'currentCommands'>,
	architectures: string[],
): Promise<void> {
	const flags = deviceFlags(project);
	const [compiler, ...options] = flags?.words ?? [];
	if (!flags || !compiler || architectures.length === 0) return;
	const arguments_ = [
		...options.filter(option => locatesToolkit.test(option)),
		...dryRunOptions(flags, architectures),
		'-c',
		'/dev/null',
	];
	const {failed, all} = await run(compiler, arguments_, {env: compilerEnvironment(flags)});
	// Before version 17, clang's dry run reports an error but exits with 0.
	const complaint = /^.*\b(?:error|fatal)\s*:.*$/m.exec(all)?.[0];
	if (!failed && !complaint) return;
	throw new UserError(
		`${compiler} cannot build for ${architectures.join(', ')}:\n${complaint ?? lastLines(all, 3)}`,
		'Give --arch architectures that this compiler supports.',
	);
}

const locatesToolkit = /^--(?:rocm-path|hip-version|hip-device-lib-path|cuda-path)=|^-ccbin=/;

function dryRunOptions({isNvcc, language}: Flags, architectures: string[]): string[] {
	const names = architectures.map(name => name.replace(/-(?:real|virtual)$/, ''));
	if (isNvcc) {
		const codes = names.map(name => `--generate-code=arch=compute_${name},code=sm_${name}`);
		return ['--dryrun', '-x', 'cu', ...codes];
	}
	const targets = names.map(name => `--offload-arch=${name.replace(/^(?=\d)/, 'sm_')}`);
	return ['-###', '-x', language, ...targets];
}

const deviceFlags = ({currentCommands}: Pick<Project, 'currentCommands'>): Flags | undefined =>
	currentCommands.find(({flags}) => flags.language !== 'c++')?.flags;

function architectureSwitch(
	project: Switched,
	build: BuildDirectory,
	arch: string[],
): CacheChanges {
	if (arch.length === 0) return {};
	const variable = architectureVariable(project, build);
	if (variable) return {[variable]: arch.join(';')};
	throw new UserError(
		'This build has no cache variable that lists architectures.',
		'Name the one that the project uses under switches.arch in the config.',
	);
}

function precisionSwitches(
	{settings}: Switched,
	build: BuildDirectory,
	chosen: Precision[],
): CacheChanges {
	if (chosen.length === 0) return {};
	const {precisionList, precisionFlags = {}} = settings.config.switches ?? {};
	const changes: CacheChanges = {};
	if (precisionList) {
		const {variable, names} = precisionList;
		const listed = chosen.flatMap(name => names[name] ?? []);
		changes[variable] = listed.length > 0 ? listed.join(';') : originalValue(build, variable);
	}
	for (const [name, variable] of Object.entries(precisionFlags))
		changes[variable] = chosen.some(precision => precision === name) ? 'ON' : 'OFF';
	return changes;
}
