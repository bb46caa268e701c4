import path from 'node:path';
import type {CompileCommand} from '../../model/compile.ts';
import {canBeLean, recordsHeaders} from '../../project/lean.ts';
import {digest, realPath} from '../../support/files.ts';
import {renderLeanCopy} from './copy.ts';
import {findKernelBodies, type KernelBody, type KernelMacro, kernelKeyword} from './kernels.ts';
import type {Surveyed} from './survey.ts';
import type {Replacement} from './virtual-files.ts';

/** Why a compile instantiates kernels on the host after all. */
export type PlainReason = {file: string; line: number; reason: string};

export type Assessment = {
	/** The files with kernels that the compile reads. */
	kernelFiles: Surveyed[];
	plainBecause: PlainReason | undefined;
	/** Whether it must not even see a copy that skips nothing. */
	needsRealText: boolean;
};

/** Decides which files are served as lean copies, and which sources keep the bodies in them. */
export class Selection {
	readonly #refused: ReadonlySet<string>;
	readonly #macros = new Map<string, KernelMacro>();
	readonly #bodies = new Map<Surveyed, KernelBody[]>();
	readonly #plainSources = new Map<Surveyed, Set<string>>();
	readonly #withdrawn = new Set<string>();

	constructor(refused: ReadonlySet<string>) {
		this.#refused = refused;
	}

	get served(): Surveyed[] {
		return [...this.#plainSources.keys()].filter(file => this.isServed(file));
	}

	isServed(surveyed: Surveyed): boolean {
		return this.#plainSources.has(surveyed) && !this.#withdrawn.has(surveyed.file);
	}

	assess({file, flags}: CompileCommand, files: ReadonlySet<Surveyed>): Assessment {
		const all = [...files];
		for (const {kernelMacros} of all) {
			for (const macro of kernelMacros) this.#macros.getOrInsertComputed(macro.name, () => macro);
		}
		const culprit = all.find(({hazard}) => hazard);
		const hazard = culprit?.hazard && {file: culprit.file, ...culprit.hazard};
		const refusal = {file, line: 1, reason: 'a lean compile that failed'};
		return {
			kernelFiles: all.filter(surveyed => this.#bodiesIn(surveyed).length > 0),
			plainBecause: this.#refused.has(file) ? refusal : hazard,
			needsRealText: recordsHeaders(flags) || all.some(({usesModules}) => usesModules),
		};
	}

	/** Returns whether that changes what is served. */
	add(command: CompileCommand, {kernelFiles, plainBecause, needsRealText}: Assessment): boolean {
		const before = this.#extentOf(kernelFiles);
		for (const surveyed of kernelFiles) {
			if (needsRealText) this.withdraw(surveyed);
			if (command.flags.language === 'c++') continue;
			if (!plainBecause && !canBeLean(command.flags)) continue;
			const plainSources = this.#plainSources.getOrInsertComputed(surveyed, () => new Set());
			if (plainBecause) plainSources.add(path.basename(command.spelledFile));
		}
		return this.#extentOf(kernelFiles) !== before;
	}

	/** For the rest of the build. */
	withdraw({file}: Surveyed): void {
		this.#withdrawn.add(file);
	}

	replacements(): Replacement[] {
		return this.served.map(surveyed => ({
			file: surveyed.file,
			savedAt: surveyed.savedAt,
			render: original =>
				renderLeanCopy({
					raw: surveyed.text?.raw ?? '',
					bodies: this.#bodiesIn(surveyed),
					macros: this.#macros,
					plainSources: [...(this.#plainSources.get(surveyed) ?? [])].sort(),
					id: digest(realPath(surveyed.file), 8),
					original,
				}),
		}));
	}

	#extentOf(files: Surveyed[]): string {
		return files.map(file => this.isServed(file) && this.#plainSources.get(file)?.size).join();
	}

	#bodiesIn(surveyed: Surveyed): KernelBody[] {
		return this.#bodies.getOrInsertComputed(surveyed, () => {
			const bare = surveyed.text?.bare ?? '';
			const markers = [kernelKeyword, ...this.#macros.keys()].filter(name => bare.includes(name));
			return markers.length > 0 ? findKernelBodies(bare, markers) : [];
		});
	}
}
