import path from 'node:path';
import type {CompileCommand} from '../../model/compile.ts';
import type {Failure, Sampled} from '../../model/measurement.ts';
import {identifyCompiler} from '../../project/compilers.ts';
import {canBeLean, recordsHeaders} from '../../project/lean.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import {unique} from '../../support/collections.ts';
import {statOf, versionOf} from '../../support/files.ts';
import {outdatedMarker} from './copy.ts';
import {readLeanRefusals} from './refusals.ts';
import {type Assessment, type PlainReason, Selection} from './selection.ts';
import {Survey, type Surveyed} from './survey.ts';
import {VirtualFiles} from './virtual-files.ts';

type Build = Pick<BuildDirectory, 'path' | 'cache' | 'compilers'>;

/** The first with --start-no-unused-arguments. */
const oldestClang = 14;

/** Undefined where no compile could gain. Nothing is read until a compile is admitted. */
export function startLeanPass(build: Build, commands: CompileCommand[]): LeanPass | undefined {
	const clangFlags = unique(commands.map(({flags}) => flags)).filter(({isClang}) => isClang);
	if (!clangFlags.some(canBeLean) || usesSccache(build)) return undefined;
	const isUnfit = clangFlags.some(({words}) => {
		const {major = oldestClang} = identifyCompiler(words[0] ?? '', build.compilers);
		return major < oldestClang || words.some(word => /^-[fg]record-/.test(word));
	});
	return isUnfit ? undefined : new LeanPass(build.path, commands);
}

/** It hashes preprocessed text, so a lean compile would miss every entry that a plain one made. */
const usesSccache = ({cache}: Build): boolean =>
	[...cache].some(([name, value]) => name.endsWith('_LAUNCHER') && /\bsccache\b/.test(value));

/** Keeps lean copies in step with the real files for the length of one build. */
export class LeanPass {
	readonly #buildPath: string;
	readonly #commands: Map<string, CompileCommand>;
	readonly #files: VirtualFiles;
	readonly #selection: Selection;
	readonly #admitted = new Map<string, Assessment>();
	/** Outputs that may have come from a copy that they should not have seen. */
	readonly #doubtful = new Set<string>();
	readonly #everServed = new Set<string>();
	readonly #outdated = new Map<string, {from: number; until: number}>();
	#survey = new Survey();

	constructor(buildPath: string, commands: CompileCommand[]) {
		const seeingCopies = commands.filter(({flags}) => flags.isClang);
		this.#buildPath = buildPath;
		this.#commands = new Map(seeingCopies.map(command => [command.output, command]));
		this.#files = new VirtualFiles(path.join(statePaths(buildPath).cache, 'lean'));
		this.#selection = new Selection(readLeanRefusals(buildPath));
	}

	get clangOptions(): string[] {
		return this.#files.options;
	}

	/** Reads what these compiles read, and serves the copies that they may use. */
	admit(outputs: string[]): void {
		const fresh = outputs.flatMap(output => this.#unadmitted(output));
		if (fresh.length === 0) return;
		// Those that record what they read decide for all others, so they come with the first.
		const recording = this.#admitted.size === 0 ? this.#recordingCommands() : [];
		let hasChanged = false;
		for (const command of [...recording, ...fresh]) {
			const files = this.#survey.filesOf(command);
			if (files.size === 0) continue;
			const assessment = this.#selection.assess(command, files);
			this.#admitted.set(command.output, assessment);
			hasChanged = this.#selection.add(command, assessment) || hasChanged;
		}
		if (hasChanged) this.#serve();
	}

	/** Called while ninja runs. It takes back the copies of files that have been saved. */
	watch(running: Sampled[]): void {
		const pastDevice = running.filter(job => !isInDevicePass(job)).map(({output}) => output);
		const late = pastDevice.filter(output => !this.#admitted.has(output));
		const seenByLate = new Set(this.#everServed);
		this.admit(running.map(({output}) => output));
		for (const output of late) {
			const assessment = this.#admitted.get(output);
			if (assessment && mustBePlain(assessment) && reads(assessment, seenByLate))
				this.#doubtful.add(output);
		}
		const changed = new Set(this.#withdrawChanged().map(({file}) => file));
		for (const output of changed.size > 0 ? pastDevice : []) {
			if (reads(this.#admitted.get(output), changed)) this.#doubtful.add(output);
		}
	}

	/** After ninja has ended: those of its finished objects that must be compiled again. */
	takeDoubtful(finished: string[]): string[] {
		this.#withdrawChanged();
		if (this.#everServed.size === 0) return [];
		this.#survey = new Survey(this.#survey);
		const doubtful = finished.filter(output => this.#isDoubtful(output));
		this.#doubtful.clear();
		for (const output of doubtful) this.#admitted.delete(output);
		this.admit(doubtful);
		return doubtful;
	}

	/** Device passes read the real files, so their errors are the user's own. */
	mayHaveCaused({output, message}: Failure): boolean {
		if (/ivfsoverlay|no-unused-arguments|virtual filesystem/.test(message)) return true;
		if (/generated when compiling for (?!host)/.test(lastSummary(message))) return false;
		if (!this.#commands.has(output))
			return this.#everServed.size > 0 && message.includes('when compiling for host');
		this.admit([output]);
		return reads(this.#admitted.get(output), this.#everServed);
	}

	isLean(output: string): boolean {
		const [command, assessment] = [this.#commands.get(output), this.#admitted.get(output)];
		if (!command || !assessment || !canBeLean(command.flags) || mustBePlain(assessment))
			return false;
		return assessment.kernelFiles.some(file => this.#selection.isServed(file));
	}

	plainBecause(output: string): PlainReason | undefined {
		const assessment = this.#admitted.get(output);
		return assessment?.kernelFiles.length ? assessment.plainBecause : undefined;
	}

	close(): void {
		this.#files.close();
	}

	#unadmitted(output: string): CompileCommand[] {
		const command = this.#commands.get(output);
		return command && command.flags.language !== 'c++' && !this.#admitted.has(output)
			? [command]
			: [];
	}

	#recordingCommands(): CompileCommand[] {
		const byFlags = new Map<object, boolean>();
		return [...this.#commands.values()].filter(
			({flags, moduleMap}) =>
				moduleMap ?? byFlags.getOrInsertComputed(flags, () => recordsHeaders(flags)),
		);
	}

	#serve(): void {
		this.#files.serve(this.#selection.replacements());
		for (const {file} of this.#selection.served) this.#everServed.add(file);
	}

	#withdrawChanged(): Surveyed[] {
		const changed = this.#selection.served.filter(({file, version}) => versionOf(file) !== version);
		if (changed.length === 0) return [];
		for (const surveyed of changed) this.#selection.withdraw(surveyed);
		this.#serve();
		for (const {file} of changed)
			this.#outdated.set(file, {from: statOf(file)?.ctimeMs ?? 0, until: Date.now()});
		return changed;
	}

	#isDoubtful(output: string): boolean {
		const command = this.#commands.get(output);
		if (this.#doubtful.has(output)) return true;
		if (!command || (command.flags.language === 'c++' && this.#outdated.size === 0)) return false;
		const files = this.#survey.filesOf(command);
		const builtAt = statOf(path.join(this.#buildPath, output))?.mtimeMs ?? 0;
		const sawOutdated = [...files].some(({file}) => {
			const span = this.#outdated.get(file);
			return span !== undefined && span.from <= builtAt && builtAt <= span.until;
		});
		if (sawOutdated || command.flags.language === 'c++') return sawOutdated;
		// A file that was generated or saved during the build may have brought a hazard.
		const [before, now] = [this.#admitted.get(output), this.#selection.assess(command, files)];
		return mustBePlain(now) && !(before && mustBePlain(before)) && reads(now, this.#everServed);
	}
}

export const sawOutdatedCopy = ({message}: Failure): boolean => message.includes(outdatedMarker);

const mustBePlain = ({plainBecause, needsRealText}: Assessment): boolean =>
	plainBecause !== undefined || needsRealText;

const reads = (assessment: Assessment | undefined, files: ReadonlySet<string>): boolean =>
	assessment?.kernelFiles.some(({file}) => files.has(file)) ?? false;

const isInDevicePass = ({passes}: Sampled): boolean =>
	Object.keys(passes).length > 0 && passes['host'] === undefined;

const lastSummary = (message: string): string =>
	message.match(/^.*\berrors? generated when compiling for .*$/gm)?.at(-1) ?? '';
