import path from 'node:path';
import {stalenessTest} from '../../build/staleness.ts';
import {placeOf} from '../../lists/describe.ts';
import {keepVariable} from '../../overlay/regenerate.ts';
import {type Written, writeOverlay} from '../../overlay/write.ts';
import {requireBuild} from '../../project/locate.ts';
import {exclusively} from '../../state/lock.ts';
import {asUserError, describeError} from '../../support/errors.ts';
import {versionOf} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import {formatSeconds, plural} from '../../support/text.ts';
import {type Planning, planFor, reloadPlanning} from '../../workspace/planning.ts';
import {compilesOf, secondsLeft, staleCompiles} from '../build/compiles.ts';
import {type BuildOptions, type BuildResult, runBuild, succeeded} from '../build/run.ts';
import {describeChanges} from './changes.ts';
import {changedSince, type Inputs, inputsOf, nextChange} from './inputs.ts';

/** Where the loop stands after an edit. */
export type Outlook = {
	lines: string[];
	/** `held`: a list cannot be read, as while it is half typed, so nothing builds unasked. */
	state: 'current' | 'pending' | 'held';
};

export type Check = {command: string; passed: boolean; output: string};

export type WatchOptions = Pick<BuildOptions, 'targets' | 'onStep' | 'onProgress' | 'onLine'> & {
	check?: string;
	isAutomatic: () => boolean;
	onOutlook: (outlook: Outlook) => void;
	onBuilt: (result: BuildResult, check: Check | undefined) => void;
};

/** Notices edits, writes their shards, and builds them at once or when asked. All its state is in the build directory. */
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
			const files = changedSince(this.#inputs);
			this.#inputs = new Map(Array.from(this.#inputs.keys(), file => [file, versionOf(file)]));
			const isRequested = this.#isRequested;
			[this.#isRequested, this.#wake] = [false, new AbortController()];
			try {
				await exclusively(build, () => this.#turn({files, isFirst, isRequested}, signal));
			} catch (error) {
				if (signal.aborted) break;
				if (isFirst || !asUserError(error)) throw error;
				this.#options.onOutlook({lines: describeError(error).split('\n'), state: 'held'});
			}
			await nextChange(this.#inputs, this.#wake.signal);
		}
		signal.removeEventListener('abort', stop);
	}

	async #turn(
		{files, isFirst, isRequested}: {files: string[]; isFirst: boolean; isRequested: boolean},
		signal: AbortSignal,
	): Promise<void> {
		const {onOutlook, onStep, targets} = this.#options;
		const before = this.planning.project;
		const planning = reloadPlanning(this.planning, true);
		const readable = new Set([
			...before.sources.map(source => source.path),
			...(before.stored?.swaps ?? []).flatMap(swap =>
				swap.sources.map(source => path.resolve(before.root, source.path)),
			),
		]);
		const broken = planning.project.skipped.find(entry => readable.has(entry.path));
		if (broken && !isRequested) {
			for (const [file, version] of inputsOf(planning.project)) this.#inputs.set(file, version);
			return onOutlook({
				lines: [`${placeOf(before.root, broken)}: ${broken.reason}`, 'Waiting for the next save'],
				state: 'held',
			});
		}

		// A shard that must recompile anyway has no use for its removed rows, which may no longer compile.
		const isStale = stalenessTest(planning.project);
		const commands = new Map(
			planning.project.currentCommands.map(command => [path.basename(command.file), command]),
		);
		const mayKeep = (shardFile: string): boolean =>
			commands.has(shardFile) && !isStale(commands.get(shardFile)!);
		const makePlan = (current: Planning) =>
			planFor(current, isFirst ? {keepsBuilt: true} : {keepsWritten: true});
		const written = await writeOverlay(planning, {makePlan, mayKeep, signal, onStep});
		this.planning = written.review.reconfigures
			? reloadPlanning(written.planning)
			: written.planning;
		this.#inputs = inputsOf(this.planning.project);

		const pending = staleCompiles(written, compilesOf(written), targets);
		const seconds =
			planning.costs.startupSeconds +
			secondsLeft(pending, Math.min(planning.limits.jobs, written.plan.safeJobs));
		const kernels = pending.filter(({job}) => job.items.length > 0);
		const {superseded} = written.review;
		const isPending = pending.length > 0 || files.length > 0;
		const lines = [
			...describeChanges(before, planning.project, files),
			pending.length > 0
				? `Rebuilds ${plural(pending.length, 'file')}, ${kernels.length} with kernels, in about ${formatSeconds(seconds)}`
				: 'Nothing to recompile',
			...(superseded.length > 0
				? [
						`Superseded rows stay, unregistered, in ${plural(superseded.length, 'shard')}; shard-tui build takes them out`,
					]
				: []),
		];
		onOutlook({lines, state: isPending ? 'pending' : 'current'});
		if (!signal.aborted && (isRequested || (isPending && this.#options.isAutomatic())))
			await this.#build(written);
	}

	async #build(written: Written): Promise<void> {
		const {check: command, onBuilt, onStep} = this.#options;
		this.#building = new AbortController();
		const {signal} = this.#building;
		try {
			const result = await runBuild(written, {
				...this.#options,
				signal,
				env: {[keepVariable]: written.review.superseded.join(' ')},
			});
			if (!command || !succeeded(result)) return onBuilt(result, undefined);
			onStep?.(`Running ${command}`);
			const {failed, all} = await run(command, [], {shell: true, cancelSignal: signal});
			onBuilt(result, {command, passed: !failed, output: lastLines(all, 200)});
		} finally {
			this.#building = undefined;
		}
	}
}
