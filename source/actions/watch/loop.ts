import path from 'node:path';
import {stalenessTest} from '../../build/staleness.ts';
import type {Failure} from '../../model/measurement.ts';
import {keepVariable} from '../../overlay/steps/generate.ts';
import {type Written, writeOverlay} from '../../overlay/write.ts';
import {requireBuild} from '../../project/locate.ts';
import {exclusively} from '../../state/lock.ts';
import {addRefusals} from '../../state/refusals.ts';
import {asUserError, describeError} from '../../support/errors.ts';
import {versionOf} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import type {Project} from '../../workspace/load.ts';
import {type Planning, planFor, reloadPlanning} from '../../workspace/planning.ts';
import {type BuildOptions, type BuildResult, runBuild, succeeded} from '../build/run.ts';
import {blameShards} from '../fall-back.ts';
import {optionsOf, readProject} from '../open.ts';
import {describeChanges} from './changes.ts';
import {changedSince, type Inputs, inputsOf, nextChange} from './inputs.ts';
import {heldOutlook, type Outlook, rebuildOutlook} from './outlook.ts';

export type {Outlook} from './outlook.ts';

type Turn = {savedFiles: string[]; isFirst: boolean; isRequested: boolean};

export type Check = {command: string; passed: boolean; output: string};

export type WatchOptions = Pick<BuildOptions, 'targets' | 'onStep' | 'onProgress' | 'onLine'> & {
	check?: string;
	isAutomatic: () => boolean;
	onOutlook: (outlook: Outlook) => void;
	onBuilt: (result: BuildResult, check: Check | undefined) => void;
};

/**
 * Notices edits, writes their shards, and builds them at once or when asked. All its state is in
 * the build directory.
 */
export class WatchLoop {
	planning: Planning;
	readonly #options: WatchOptions;
	#inputs: Inputs = new Map();
	#wake = new AbortController();
	#isRequested = false;
	#building: AbortController | undefined;

	constructor(planning: Planning, options: WatchOptions) {
		this.planning = planning;
		this.#options = options;
	}

	requestBuild(): void {
		this.#isRequested = true;
		this.#wake.abort();
	}

	/** Returns whether there was a build to stop. */
	stopBuild(): boolean {
		this.#building?.abort();
		return this.#building !== undefined;
	}

	async run(signal: AbortSignal): Promise<void> {
		const build = requireBuild(this.planning.project);
		const stop = (): void => {
			this.#wake.abort();
			this.stopBuild();
		};
		signal.addEventListener('abort', stop, {once: true});
		for (let isFirst = true; !signal.aborted; isFirst = false) {
			const savedFiles = changedSince(this.#inputs);
			this.#inputs = new Map(Array.from(this.#inputs.keys(), file => [file, versionOf(file)]));
			const isRequested = this.#isRequested;
			this.#isRequested = false;
			this.#wake = new AbortController();
			try {
				await exclusively(build, () => this.#turn({savedFiles, isFirst, isRequested}, signal));
			} catch (error) {
				if (signal.aborted) break;
				if (isFirst || !asUserError(error)) throw error;
				this.#options.onOutlook({lines: describeError(error).split('\n'), state: 'held'});
			}
			await nextChange(this.#inputs, this.#wake.signal);
		}
		signal.removeEventListener('abort', stop);
	}

	async #turn({savedFiles, isFirst, isRequested}: Turn, signal: AbortSignal): Promise<void> {
		const {onOutlook, onStep, targets} = this.#options;
		const reload = (current: Planning): Promise<Planning> =>
			readProject(optionsOf(current), {signal, onStep});
		const before = this.planning.project;
		const quick = reloadPlanning(this.planning, true);
		const planning = quick.project.pending.length > 0 ? await reload(quick) : quick;
		const held = isRequested ? undefined : heldOutlook(before, planning.project);
		if (held) {
			for (const [file, version] of inputsOf(planning.project)) this.#inputs.set(file, version);
			return onOutlook(held);
		}

		// A build that was finished without shards gets them too: they make the coming edits cheap.
		const firstPlanOptions = {keepsBuilt: true, rebalance: planning.project.stored === undefined};
		const written = await writeOverlay(planning, {
			makePlan: current => planFor(current, isFirst ? firstPlanOptions : {keepsWritten: true}),
			mayKeep: upToDateTest(planning.project),
			reload,
			signal,
			onStep,
		});
		this.planning = written.review.reconfigures ? await reload(written.planning) : written.planning;
		this.#inputs = inputsOf(this.planning.project);

		const changes = describeChanges(before, planning.project, savedFiles);
		const outlook = rebuildOutlook(written, targets, changes, savedFiles.length > 0);
		onOutlook(outlook);
		const isDue = isRequested || (outlook.state === 'pending' && this.#options.isAutomatic());
		if (isDue && !signal.aborted) await this.#build(written);
	}

	async #build(written: Written): Promise<void> {
		const {onBuilt} = this.#options;
		this.#building = new AbortController();
		const {signal} = this.#building;
		try {
			const env = {[keepVariable]: written.review.superseded.join(' ')};
			const result = await runBuild(written, {...this.#options, signal, env});
			onBuilt(result, succeeded(result) ? await this.#check(signal) : undefined);
			if (result.failures.length > 0) await this.#fallBack(result.failures, written, signal);
		} finally {
			this.#building = undefined;
		}
	}

	async #check(signal: AbortSignal): Promise<Check | undefined> {
		const {check: command, onStep} = this.#options;
		if (!command) return undefined;
		onStep?.(`Running ${command}`);
		const {failed, all} = await run(command, [], {shell: true, cancelSignal: signal});
		return {command, passed: !failed, output: lastLines(all, 200)};
	}

	/** The error is shown first, and the next save ends the search for a shard at fault. */
	async #fallBack(failures: Failure[], written: Written, stop: AbortSignal): Promise<void> {
		const search = new AbortController();
		const signal = AbortSignal.any([stop, search.signal]);
		void nextChange(this.#inputs, signal).then(() => search.abort());
		try {
			const compileFailures = failures.filter(({output}) => output.endsWith('.o'));
			const blamed = await blameShards(compileFailures, written, {signal});
			addRefusals(written.build.path, blamed);
			if (blamed.length > 0) this.requestBuild();
		} catch (error) {
			if (!signal.aborted) throw error;
		} finally {
			search.abort();
		}
	}
}

/** A shard that must recompile anyway has no use for its removed rows, which may not compile. */
function upToDateTest(project: Project): (shardFile: string) => boolean {
	const isStale = stalenessTest(project);
	const commands = new Map(
		project.currentCommands.map(command => [path.basename(command.file), command]),
	);
	return name => {
		const command = commands.get(name);
		return command !== undefined && !isStale(command);
	};
}
