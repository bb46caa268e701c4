import {groupBy, range} from '../support/collections.ts';
import type {Depths, Job, ScheduledJob, Workload} from './types.ts';

/** Which pool each job waits in. */
export type Pooling = {depths: Depths; poolOf: (job: Job) => string | undefined};

export const projectPooling = (depths: Depths): Pooling => ({depths, poolOf: job => job.pool});

/** To ninja, a depth of 0 means no limit. */
export const depthOf = (depths: Depths, pool: string | undefined): number =>
	(pool !== undefined && depths.get(pool)) || Infinity;

/** The ready jobs of one pool, last first, and how many more the pool admits. */
type Queue = {ready: Task[]; room: number};
type Task = {entry: ScheduledJob; position: number; queue: Queue};

/** Runs jobs as ninja does: a free slot takes the first ready job whose pool has room. */
export function schedule(
	jobs: Job[],
	slots: number,
	{depths, poolOf}: Pooling,
	needs: Workload['needs'],
): ScheduledJob[] {
	const queues = new Map<string | undefined, Queue>();
	const tasks = jobs.map((job, position): Task => {
		const pool = poolOf(job);
		const queue = queues.getOrInsertComputed(pool, () => ({
			ready: [],
			room: depthOf(depths, pool),
		}));
		return {entry: {job, slot: 0, start: 0, end: 0}, position, queue};
	});
	const waits = new Waits(tasks, needs);
	const freeSlots = range(Math.max(1, Math.min(slots, jobs.length))).reverse();
	const running: Task[] = [];
	let now = 0;

	makeReady(waits.first);
	for (;;) {
		const task = freeSlots.length > 0 ? takeNext(queues.values()) : undefined;
		const slot = task && freeSlots.pop();
		if (task && slot !== undefined) {
			task.entry.slot = slot;
			task.entry.start = now;
			task.entry.end = now + task.entry.job.seconds;
			task.queue.room--;
			insertByEnd(running, task);
			continue;
		}

		const ended = running.pop();
		if (ended) {
			now = ended.entry.end;
			ended.queue.room++;
			freeSlots.push(ended.entry.slot);
		}
		const released = ended ? waits.end(ended) : waits.releaseRest();
		if (!ended && released.length === 0) return tasks.map(({entry}) => entry);
		makeReady(released);
	}
}

function makeReady(tasks: Task[]): void {
	if (tasks.length === 0) return;
	for (const [{ready}, added] of groupBy(tasks, task => task.queue)) {
		for (const task of added.reverse()) ready.push(task);
		ready.sort((a, b) => b.position - a.position);
	}
}

function takeNext(queues: Iterable<Queue>): Task | undefined {
	let next: Task | undefined;
	for (const {ready, room} of queues) {
		const task = ready.at(-1);
		if (task && room > 0 && (!next || task.position < next.position)) next = task;
	}
	return next?.queue.ready.pop();
}

/** Keeps the job that ends first at the end. */
function insertByEnd(running: Task[], started: Task): void {
	const later = running.findLastIndex(({entry}) => entry.end > started.entry.end);
	running.splice(later + 1, 0, started);
}

type Stage = {held: Task[]; unfinished: number; awaited: number; dependants: Stage[]};

/** Holds the jobs of each target back until those of the targets that it needs have ended. */
class Waits {
	readonly first: Task[];
	readonly #stages = new Map<string, Stage>();

	constructor(tasks: Task[], needs: Workload['needs']) {
		for (const [target, held] of groupBy(tasks, ({entry}) => entry.job.target)) {
			this.#stages.set(target, {held, unfinished: held.length, awaited: 0, dependants: []});
		}
		for (const [target, stage] of this.#stages) {
			const needed = (needs.get(target) ?? []).flatMap(name => this.#stages.get(name) ?? []);
			for (const {dependants} of needed) dependants.push(stage);
			stage.awaited = needed.length;
		}
		const unblocked = [...this.#stages.values()].filter(({awaited}) => awaited === 0);
		this.first = release(unblocked);
	}

	/** The jobs that may start now that this one has ended. */
	end({entry}: Task): Task[] {
		const stage = this.#stages.get(entry.job.target);
		if (!stage || --stage.unfinished > 0) return [];
		for (const dependant of stage.dependants) dependant.awaited--;
		return release(stage.dependants.filter(({awaited}) => awaited === 0));
	}

	/** Whole targets can need each other in a circle where their single jobs do not. */
	releaseRest(): Task[] {
		return release([...this.#stages.values()]);
	}
}

const release = (stages: Stage[]): Task[] => stages.flatMap(({held}) => held.splice(0));
