import type {Choices} from '../model/choices.ts';
import type {Plan} from '../plan/planner.ts';
import type {List} from '../plan/types.ts';
import {range, sum, unique} from '../support/collections.ts';
import {asUserError, describeError} from '../support/errors.ts';
import {finishInSlices, type Steps} from '../support/steps.ts';
import {loadProject} from '../workspace/load.ts';
import {type Planning, planFor, preparePlanning, searchPlanFor} from '../workspace/planning.ts';
import {textPage} from './pages.ts';
import {selectedRow} from './planner-model.ts';
import {forecastNow} from './screens/forecast.ts';
import type {Picked, Screen, State, Store} from './state.ts';

export type Terminal = {
	size(): {width: number; height: number};
	exit(error?: Error): void;
	/** Hands the terminal to another program for a while. */
	suspend(work: () => Promise<void>): Promise<void>;
};

const curvePoints = 16;
const refinementDelay = 120;

export const withCount = (
	{choices}: Planning,
	name: string | undefined,
	count: number | undefined,
): Choices => {
	if (name === undefined) return {shards: count};
	const {[name]: _, ...others} = choices.listShards ?? {};
	return {listShards: count === undefined ? others : {...others, [name]: count}};
};

/** Holds the choices and their plan, and runs one task at a time. Keys get a quick plan; the full search follows. */
export class Session {
	readonly store: Store;
	readonly terminal: Terminal;
	isClosing = false;
	#refinement = new AbortController();
	#task: {controller: AbortController; done: Promise<void>} | undefined;

	constructor(store: Store, terminal: Terminal) {
		this.store = store;
		this.terminal = terminal;
	}

	get state(): State {
		return this.store.state;
	}

	get planning(): Planning {
		return this.state.planning!;
	}

	get isBusy(): boolean {
		return this.#task !== undefined;
	}

	open(screen: Screen): void {
		this.store.dispatch({type: 'open', screen});
	}

	say(text: string): void {
		this.store.update({message: {text, isError: false}});
	}

	complain(error: unknown): void {
		if (!asUserError(error)) return this.terminal.exit(error as Error);
		const text = describeError(error);
		if (text.length <= this.terminal.size().width - 2)
			this.store.update({message: {text, isError: true}});
		else this.open({name: 'page', title: 'That did not work', lines: textPage([text])});
	}

	show(planning: Planning, rebalance = this.state.rebalance): void {
		const {plan: last, planning: earlier} = this.state;
		const draftFrom = earlier?.workload === planning.workload ? last : undefined;
		if (earlier?.project !== planning.project) forecastNow(planning);
		this.store.update({
			planning,
			rebalance,
			plan: planFor(planning, {draftFrom, isQuick: true, rebalance}),
			isDraft: true,
		});
		this.refine();
	}

	choose(
		changes: Choices,
		{
			presets = this.planning.project.presets,
			rebalance = this.state.rebalance,
		}: Partial<Picked> = {},
	): void {
		const picked = {
			presets: this.planning.project.presets,
			overrides: this.planning.overrides,
			rebalance: this.state.rebalance,
		};
		// Another preset starts from its own choices.
		const kept = presets === picked.presets ? picked.overrides : {only: picked.overrides.only};
		this.#apply({presets, overrides: {...kept, ...changes}, rebalance});
		this.store.dispatch({type: 'remember', picked});
	}

	undo(): void {
		const {history} = this.state;
		if (history.length === 0) return this.say('Nothing to undo');
		this.#apply(history.at(-1)!);
		this.store.update({history: history.slice(0, -1)});
	}

	#apply({presets, overrides, rebalance}: Picked): void {
		const {project, overrides: earlier} = this.planning;
		const changes = (name: keyof Choices): boolean =>
			JSON.stringify(overrides[name]) !== JSON.stringify(earlier[name]);
		const isSameSelection = presets.join() === project.presets.join() && !changes('only');
		const regenerates =
			project.settings.lists.length > 0 && (changes('set') || changes('precision'));
		const options = {
			source: project.root,
			build: project.buildPath,
			presets,
			overrides,
			forgetsStored: true,
		};
		const current =
			isSameSelection && !regenerates
				? project
				: loadProject(options, isSameSelection ? project : undefined);
		this.show(preparePlanning(current, overrides, this.planning), rebalance);
	}

	/** Finishes the plan, then draws the selected list's curve, in slices between key presses. */
	refine(): void {
		this.#refinement.abort();
		this.#refinement = new AbortController();
		const {signal} = this.#refinement;
		const work = async (): Promise<void> => {
			const {planning, rebalance, isDraft} = this.state;
			const plan = isDraft
				? await finishInSlices(searchPlanFor(planning!, {rebalance}), signal)
				: this.state.plan;
			if (!plan || signal.aborted) return;
			if (isDraft) this.store.update({plan, isDraft: false});
			const row = selectedRow(this.state);
			if (row?.kind !== 'list' && row?.kind !== 'all') return;
			const curve = await finishInSlices(
				wallByCount(planning!, plan, row.kind === 'list' ? row.list : undefined),
				signal,
			);
			if (curve) this.store.update({curve});
		};
		const timer = setTimeout(
			() => void work().catch(error => this.complain(error)),
			refinementDelay,
		);
		signal.addEventListener('abort', () => clearTimeout(timer));
	}

	run(step: string | undefined, work: (signal: AbortSignal) => Promise<void>): void {
		this.#refinement.abort();
		const controller = new AbortController();
		this.store.update({step, progress: undefined});
		const done = (async () => {
			try {
				// The step is drawn before the work holds the thread.
				await new Promise(resolve => setTimeout(resolve, 20));
				await work(controller.signal);
			} catch (error) {
				if (!controller.signal.aborted) this.complain(error);
			} finally {
				this.#task = undefined;
				this.store.update({step: undefined, progress: undefined});
				this.refine();
			}
		})();
		this.#task = {controller, done};
	}

	/** Resolves once every compiler has stopped. */
	async stop(): Promise<void> {
		this.#task?.controller.abort();
		await this.#task?.done;
	}

	async close(): Promise<void> {
		this.isClosing = true;
		await this.stop();
		this.#refinement.abort();
	}
}

function* wallByCount(
	planning: Planning,
	plan: Plan,
	list: List | undefined,
): Steps<NonNullable<State['curve']>> {
	const size = list?.items.length ?? sum(planning.workload.families, family => family.items.length);
	const reach =
		planning.choices.strategy === 'modulo'
			? 0
			: list
				? planning.limits.jobs
				: 2 * plan.shards.length;
	const most = Math.min(size, Math.max(curvePoints, reach));
	const counts = unique(
		range(curvePoints).map(index => Math.ceil(((index + 1) * most) / curvePoints)),
	).filter(Boolean);
	const seconds: number[] = [];
	for (const count of counts) {
		yield;
		const trial = preparePlanning(
			planning.project,
			{...planning.overrides, ...withCount(planning, list?.name, count)},
			planning,
		);
		seconds.push((yield* searchPlanFor(trial, {draftFrom: plan})).wallSeconds);
	}
	return {list: list?.name, counts, seconds};
}
