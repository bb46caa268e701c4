import type {Choices} from '../model/choices.ts';
import type {Flags} from '../model/compile.ts';
import type {CacheChanges} from '../project/configure.ts';
import {compilerEnvironment} from '../project/flags.ts';
import type {BuildDirectory} from '../project/locate.ts';
import {differingChanges, originalValue, undoChanges} from '../state/cache-changes.ts';
import {unique} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {lastLines, run} from '../support/run.ts';
import type {Project} from './load.ts';

export const hookVariables = ['CMAKE_PROJECT_INCLUDE', 'CMAKE_EXPORT_COMPILE_COMMANDS'];

const deviceFlags = (project: Project): Flags | undefined =>
	project.currentCommands.find(({flags}) => flags.language !== 'c++')?.flags;

export function architectureVariable(project: Project, build: BuildDirectory): string | undefined {
	const flags = deviceFlags(project);
	const standard = flags ? [`CMAKE_${flags.language.toUpperCase()}_ARCHITECTURES`] : [];
	return [...(project.settings.config.switches?.arch ?? []), ...standard].find(name =>
		build.cache.get(name),
	);
}

/** The project's own switches for these choices, where they differ from the cache. A choice taken back undoes its switch. */
export function switchChanges(
	project: Project,
	build: BuildDirectory,
	{arch = [], precision = []}: Choices,
): CacheChanges {
	const {switches = {}} = project.settings.config;
	const wanted = undoChanges(build);
	for (const name of hookVariables) delete wanted[name];
	if (arch.length > 0) {
		const variable = architectureVariable(project, build);
		if (!variable)
			throw new UserError(
				'This build has no cache variable that lists architectures.',
				'Name the one that the project uses under switches.arch in the config.',
			);
		wanted[variable] = arch.join(';');
	}
	if (precision.length > 0) {
		const list = switches.precisionList;
		if (list)
			wanted[list.variable] =
				precision.flatMap(name => list.names[name] ?? []).join(';') ||
				originalValue(build, list.variable);
		for (const [name, variable] of Object.entries(switches.precisionFlags ?? {}))
			wanted[variable] = precision.some(chosen => chosen === name) ? 'ON' : 'OFF';
	}
	return differingChanges(build, wanted);
}

/** Asks the compiler itself, with a dry run, so that suffixes and combinations are judged by its own rules. */
export async function assertArchitecturesExist(
	project: Project,
	architectures: string[],
): Promise<void> {
	const flags = deviceFlags(project);
	if (!flags || architectures.length === 0) return;
	const names = architectures.map(name => name.replace(/-(?:real|virtual)$/, ''));
	const [compiler, ...own] = flags.words;
	const paths = own.filter(word =>
		/^--(?:rocm-path|hip-version|hip-device-lib-path|cuda-path)=|^-ccbin=/.test(word),
	);
	const arguments_ = flags.isNvcc
		? [
				'--dryrun',
				'-x',
				'cu',
				...names.map(name => `--generate-code=arch=compute_${name},code=sm_${name}`),
			]
		: [
				'-###',
				'-x',
				flags.language,
				...names.map(name => `--offload-arch=${/^\d/.test(name) ? 'sm_' : ''}${name}`),
			];
	const {failed, all} = await run(compiler!, [...paths, ...arguments_, '-c', '/dev/null'], {
		env: compilerEnvironment(flags),
	});
	// Before version 17, clang's dry run reports an error but exits with 0.
	const complaint = /^.*\b(?:error|fatal)\s*:.*$/m.exec(all)?.[0];
	if (failed || complaint) {
		throw new UserError(
			`${compiler} cannot build for ${architectures.join(', ')}:\n${complaint ?? lastLines(all, 3)}`,
			'Give --arch architectures that this compiler supports.',
		);
	}
}

export const configuredArchitectures = (project: Project): string[] =>
	unique(
		unique(project.originalCommands.map(({flags}) => flags)).flatMap(flags => flags.architectures),
	);
