import test from 'ava';
import * as fc from 'fast-check';
import loadHighs from 'highs';
import {makePlan} from '../../source/plan/planner.ts';
import {roomy, workloadOf} from '../helpers/workload.ts';

const gigabyte = 2 ** 30;
const even = (count, uses = 3) => Array.from({length: count}, () => [7, 2, uses]);
const plan = (workload, limits, choices = {}) => makePlan({workload, limits, choices});
const contents = ({shards}) =>
	shards
		.map(shard =>
			shard.items
				.map(item => item.instance.id)
				.sort()
				.join(),
		)
		.sort();

/** The least wall time, as a mixed-integer program: a job slot gains nothing from a second shard. */
function exactWall(highs, rows, setup, jobs) {
	const slots = [...Array(jobs).keys()];
	const constraints = [
		...rows.map(
			([, , uses], row) => `${slots.map(slot => `n${row}_${slot}`).join(' + ')} = ${uses}`,
		),
		...slots.flatMap(slot =>
			rows.flatMap(([, , uses], row) => [
				`n${row}_${slot} - ${uses} g${row}_${slot} <= 0`,
				`g${row}_${slot} - s${slot} <= 0`,
			]),
		),
		...slots.map(
			slot =>
				`${setup} s${slot} + ${rows.map(([shared, each], row) => `${shared} g${row}_${slot} + ${each} n${row}_${slot}`).join(' + ')} - wall <= 0`,
		),
	];
	const each = prefix =>
		slots.flatMap(slot => rows.map((_, row) => `${prefix}${row}_${slot}`)).join(' ');
	const program = `Minimize\n obj: wall\nSubject To\n${constraints.map((line, index) => ` c${index}: ${line}`).join('\n')}\nGeneral\n ${each('n')}\nBinary\n ${each('g')} ${slots.map(slot => `s${slot}`).join(' ')}\nEnd`;
	return highs.solve(program).ObjectiveValue;
}

test('on small cases the packer is within 2% of an exact solver', async t => {
	const highs = await loadHighs();
	const row = fc.tuple(
		fc.integer({min: 1, max: 40}),
		fc.integer({min: 1, max: 8}),
		fc.integer({min: 1, max: 4}),
	);
	for (const [rows, jobs, setup] of fc.sample(
		fc.tuple(
			fc.array(row, {minLength: 3, maxLength: 7}),
			fc.integer({min: 2, max: 4}),
			fc.integer({min: 2, max: 20}),
		),
		{seed: 1, numRuns: 30},
	)) {
		const ratio =
			plan(workloadOf(rows, {setup}), roomy(jobs)).wallSeconds /
			exactWall(highs, rows, setup, jobs);
		t.true(ratio > 0.9999 && ratio <= 1.02, `${ratio} for ${JSON.stringify({rows, jobs, setup})}`);
	}
});

test('rows stay together where cutting them would only add work', t => {
	const {shards, cpuSeconds} = plan(workloadOf(even(16)), roomy(2));
	t.deepEqual(
		shards.map(shard => shard.items.length),
		[24, 24],
	);
	t.is(cpuSeconds, 2 * 10 + 16 * 13);
});

test('a file is left alone where nothing is gained', t => {
	t.is(plan(workloadOf(even(16)), roomy(1)).shards.length, 0);
	t.is(plan(workloadOf(even(4), {others: [500]}), roomy(8)).shards.length, 0);
});

test('jobs that cannot be split are counted', t => {
	const {wallSeconds, bound} = plan(workloadOf(even(16), {others: [100]}), roomy(2));
	t.true(wallSeconds <= 1.1 * bound.seconds);
});

test('modulo restarts at each call', t => {
	const {shards} = plan(workloadOf(even(16)), roomy(4), {strategy: 'modulo', shards: 12});
	t.deepEqual(
		shards.map(shard => shard.items.length),
		[6, 6, 6, 6, 3, 3, 3, 3, 3, 3, 3, 3],
	);
});

test('a fixed count is kept, shards start longest first, and a plan is repeatable', t => {
	const rows = Array.from({length: 20}, (_, index) => [1 + ((index * 7) % 23), 2, 3]);
	for (const choices of [{shards: 5}, {listShards: {tiles: 5}}]) {
		const planned = plan(workloadOf(rows), roomy(2), choices);
		const seconds = planned.shards.map(shard => shard.seconds);
		t.is(seconds.length, 5);
		t.deepEqual(
			seconds,
			seconds.toSorted((a, b) => b - a),
		);
		t.deepEqual(contents(planned), contents(plan(workloadOf(rows), roomy(2), choices)));
	}
});

test('the bound names what sets it', t => {
	t.is(plan(workloadOf(even(16)), roomy(2)).bound.cause, 'work');
	t.like(plan(workloadOf([...even(4), [300, 1, 1]]), roomy(8)).bound, {
		cause: 'instance',
		seconds: 311,
	});
	t.is(plan(workloadOf(even(64)), {jobs: 16, memory: 2 * gigabyte}).bound.cause, 'memory');
});

test('the predicted peak fits the budget with a margin', t => {
	for (const memory of [1, 2, 4, 8].map(size => size * gigabyte))
		t.true(plan(workloadOf(even(64)), {jobs: 8, memory}).peakBytes <= 0.9 * memory);
});

test('a rebalance moves only the rows that level the built shards', t => {
	const workload = workloadOf(even(16));
	const [family] = workload.families;
	const shards = [0, 1].map(side =>
		family.items.filter(({instance}) => Number(instance.index < 6) === side),
	);
	const {shards: planned, wallSeconds} = makePlan({
		workload,
		limits: roomy(2),
		choices: {},
		built: new Map([[family, shards]]),
	});
	t.is(wallSeconds, 10 + 8 * 13);
	t.true(planned.some(({items}) => shards[1].every(item => items.includes(item))));
});

test('built shards are no reason to stay slow, or over the memory budget', t => {
	const workload = workloadOf(even(16));
	const [family] = workload.families;
	const built = new Map([[family, family.items.map(item => [item])]]);
	t.is(makePlan({workload, limits: roomy(2), choices: {}, built}).shards.length, 2);
	const limits = {jobs: 1, memory: 1.5 * gigabyte};
	t.true(
		makePlan({workload, limits, choices: {}, built: new Map([[family, [family.items]]])})
			.peakBytes < limits.memory,
	);
});
