import test from 'ava';
import * as fc from 'fast-check';
import {memoryOverTime} from '../../source/plan/explain.ts';
import {poolingWith} from '../../source/plan/memory.ts';
import {makePlan} from '../../source/plan/planner.ts';
import {familyOf, gigabyte, plainJob, workloadFrom} from '../helpers/workload.ts';

const between = (min, max) => fc.integer({min, max});
const row = fc.tuple(between(1, 30), between(1, 6), between(1, 4), between(0, 1));
const target = fc.record({
	rows: fc.array(row, {minLength: 2, maxLength: 14}),
	setup: between(2, 30),
	templateSeconds: between(0, 10),
	files: between(1, 3),
	others: fc.array(fc.tuple(between(1, 40), between(1, 20)), {maxLength: 4}),
	pool: fc.constantFrom(undefined, undefined, 'narrow', 'wide'),
});
const projects = (seed, numRuns) =>
	fc.sample(fc.array(target, {minLength: 1, maxLength: 4}), {seed, numRuns});

const pools = {narrow: 2, wide: 5};

function workloadFor(targets) {
	const families = targets.map(({rows, ...options}, index) =>
		familyOf(rows, {...options, name: `list${index}`, target: `target${index}`}),
	);
	const others = targets.flatMap(({others: files, pool}, index) =>
		files.map(([seconds, tenths]) =>
			plainJob('other', seconds, {target: `target${index}`, pool, bytes: (tenths * gigabyte) / 10}),
		),
	);
	return workloadFrom(families, {others, pools});
}

const planFor = (workload, jobs, gigabytes, isQuick = false) =>
	makePlan({
		workload,
		choices: {},
		limits: {jobs, memory: gigabytes * gigabyte, isMemoryChosen: true},
		isQuick,
	});

/** A smaller gain than this does not replace the project's own files, so plans can differ by it. */
const tolerance = 1.031;

function assertNeverSlower(t, seconds, project) {
	const isNeverSlower = seconds.every(
		(value, index) => value <= tolerance * Math.min(...seconds.slice(0, index + 1)),
	);
	t.true(isNeverSlower, `${seconds.join(' ')} for ${JSON.stringify(project)}`);
}

const runs = Number(process.env.SHARD_TUI_PROPERTY_RUNS ?? 5);

test('more jobs never give a slower plan', async t => {
	for (const [index, project] of (await projects(1, runs)).entries()) {
		const workload = workloadFor(project);
		const gigabytes = [4, 8, 1000][index % 3];
		const seconds = [1, 2, 4, 5, 12, 64].map(
			jobs => planFor(workload, jobs, gigabytes).wallSeconds,
		);
		assertNeverSlower(t, seconds, project);
	}
});

test('more memory never gives a slower plan', async t => {
	for (const [index, project] of (await projects(2, runs)).entries()) {
		const workload = workloadFor(project);
		const jobs = [3, 8, 32][index % 3];
		const seconds = [3, 4, 6, 12, 1000].map(
			gigabytes => planFor(workload, jobs, gigabytes).wallSeconds,
		);
		assertNeverSlower(t, seconds, project);
	}
});

const mostAtOnce = entries =>
	Math.max(
		0,
		...entries.map(
			({start: time}) => entries.filter(({start, end}) => start <= time && time < end).length,
		),
	);

test('no forecast exceeds a pool, the job count or the memory budget', async t => {
	for (const [index, project] of (await projects(3, 60)).entries()) {
		const workload = workloadFor(project);
		const [jobs, gigabytes] = [
			[8, 3],
			[4, 5],
			[24, 8],
			[24, 1000],
		][index % 4];
		const plan = planFor(workload, jobs, gigabytes, true);
		const {poolOf, depths} = poolingWith(workload, plan.pools);
		const most = holds => mostAtOnce(plan.schedule.filter(({job}) => holds(job)));

		t.true(most(() => true) <= Math.min(jobs, plan.slots));
		for (const [name, depth] of Object.entries(pools))
			t.true(most(job => job.pool === name) <= depth);
		for (const [name, depth] of depths) t.true(most(job => poolOf(job) === name) <= depth);
		t.true(Math.max(...memoryOverTime(plan, 50)) <= plan.peakBytes + 1);
		t.true(plan.peakBytes <= gigabytes * gigabyte, JSON.stringify([plan.pools, project]));
		t.true(plan.wallSeconds >= plan.bound.seconds - 1e-6);
	}
});

test('every instance is in exactly one compile', async t => {
	for (const project of await projects(4, 40)) {
		const workload = workloadFor(project);
		const idsOf = holders =>
			holders.flatMap(({items}) => items.map(item => item.instance.id)).sort();
		t.deepEqual(idsOf(planFor(workload, 6, 6, true).jobs), idsOf(workload.families));
	}
});
