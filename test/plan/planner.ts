import test from 'ava';
import * as fc from 'fast-check';
import loadHighs from 'highs';
import {makePlan} from '../../source/plan/planner.ts';
import {
	familyOf,
	gigabyte,
	markTimed,
	plainJob,
	roomy,
	workloadFrom,
	workloadOf,
} from '../helpers/workload.ts';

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
	for (const [rows, jobs, setup] of await fc.sample(
		fc.tuple(
			fc.array(row, {minLength: 3, maxLength: 7}),
			fc.integer({min: 2, max: 4}),
			fc.integer({min: 2, max: 20}),
		),
		{seed: 1, numRuns: 16},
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
	t.is(
		makePlan({
			workload: workloadOf(even(64)),
			limits: {jobs: 16, memory: 2 * gigabyte},
			choices: {},
			isQuick: true,
		}).bound.cause,
		'memory',
	);
});

test('the predicted peak fits the budget with a margin', t => {
	for (const memory of [1, 4].map(size => size * gigabyte))
		t.true(plan(workloadOf(even(24)), {jobs: 8, memory}).peakBytes <= 0.9 * memory);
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

test('two templates that each have a set-up are not interleaved', t => {
	const rows = Array.from({length: 16}, (_, index) => [5, 1, 1, index % 2]);
	const workload = workloadOf(rows, {templateSeconds: 30});
	for (const choices of [{}, {shards: 2}]) {
		const {shards, wallSeconds} = plan(workload, roomy(2), choices);
		t.deepEqual(
			shards.map(({items}) => new Set(items.map(item => item.shares[0])).size),
			[1, 1],
		);
		t.is(wallSeconds, 10 + 30 + 8 * 6);
	}
});

test('rows of equal cost are scattered, each with all of its calls', t => {
	const {shards} = plan(workloadOf(even(16)), roomy(4));
	for (const {items} of shards) {
		const quarters = items.map(({instance}) => Math.floor(instance.index / 4));
		t.deepEqual(quarters.toSorted(), [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
	}
});

test('of several families, the long one is cut, siblings are joined, and the small one stays', t => {
	const long = familyOf(even(32), {name: 'long', target: 'a'});
	const siblings = familyOf(even(4, 6), {name: 'siblings', target: 'b', files: 6});
	const small = familyOf(even(2), {name: 'small', target: 'c'});
	const {layout, shards, wallSeconds, bound} = plan(
		workloadFrom([long, siblings, small]),
		roomy(4),
	);
	t.true(layout.get(long).length >= 3);
	t.true(layout.get(siblings).length <= 2);
	t.false(layout.has(small));
	t.true(wallSeconds < 1.15 * bound.seconds);
	t.true(shards.every(({items, family}) => items.every(item => family.items.includes(item))));
	t.is(shards.flatMap(({items}) => items).length, long.items.length + siblings.items.length);
});

test('a total count is shared out among families by their work', t => {
	const families = [familyOf(even(24), {name: 'a'}), familyOf(even(8), {name: 'b'})];
	const {layout} = plan(workloadFrom(families), roomy(4), {shards: 4});
	t.deepEqual(
		families.map(family => layout.get(family).length),
		[3, 1],
	);
});

test('a draft changes only the family whose count changed', t => {
	const [a, b] = [familyOf(even(16), {name: 'a'}), familyOf(even(16), {name: 'b'})];
	const request = {workload: workloadFrom([a, b]), limits: roomy(4)};
	const draftFrom = makePlan({...request, choices: {}, isQuick: true});
	const {layout} = makePlan({...request, choices: {listShards: {a: 5}}, draftFrom});
	t.is(layout.get(a).length, 5);
	t.true(layout.get(b).every(items => draftFrom.layout.get(b).includes(items)));
});

test('a swap must repay its reconfigure despite the doubt, unless a count asks for it', t => {
	const request = {workload: workloadOf(even(16)), limits: roomy(2), choices: {}};
	t.is(makePlan({...request, priceSeconds: 85}).shards.length, 2);
	t.like(makePlan({...request, priceSeconds: 95}), {
		shards: [],
		wallSeconds: 218,
		heldBack: {reason: 'price', shards: 2, wallSeconds: 114},
	});
	t.is(makePlan({...request, priceSeconds: 110, choices: {shards: 2}}).shards.length, 2);
});

test('a measured layout stays unless the gain is larger than the doubt', t => {
	const planAfter = seconds => {
		const family = familyOf(even(16));
		const shards = [family.items.slice(0, 27), family.items.slice(27)];
		markTimed(family, shards[0], seconds);
		markTimed(family, shards[1], 101);
		const built = new Map([[family, shards]]);
		const workload = workloadFrom([family]);
		return makePlan({workload, limits: roomy(2), choices: {}, built, standing: built});
	};
	const kept = planAfter(120);
	t.is(kept.wallSeconds, 120);
	t.true(kept.shards.every(({basis}) => basis === 'measured'));
	const moved = planAfter(140);
	t.is(moved.wallSeconds, 114);
	t.true(moved.shards.every(({basis}) => basis === 'learned'));
});

test('shards are sized for the pool of the project, not for the job count', t => {
	const family = familyOf(even(48), {pool: 'compile'});
	const {shards, wallSeconds, bound} = plan(
		workloadFrom([family], {pools: {compile: 2}}),
		roomy(24),
	);
	t.is(shards.length, 2);
	t.is(wallSeconds, 10 + 24 * 13);
	t.is(bound.pool, 'compile');
});

test('where memory is short, fewer jobs with larger shards are chosen', t => {
	const workload = workloadOf(even(200), {setup: 40});
	const {shards, slots} = plan(workload, {jobs: 64, memory: 12 * gigabyte});
	t.true(slots < 16 && shards.length < 100, `${shards.length} shards in ${slots} slots`);
});

test('only the heavy target is held to one compile at a time', t => {
	const jobsOf = (target, count, bytes) =>
		Array.from({length: count}, (_, index) => plainJob(target + index, 10, {target, bytes}));
	const others = [...jobsOf('heavy', 3, 5 * gigabyte), ...jobsOf('light', 12, gigabyte / 2)];
	t.like(plan(workloadFrom([], {others}), {jobs: 8, memory: 10 * gigabyte}), {
		pools: [
			{depth: 1, targets: ['heavy']},
			{depth: 7, targets: ['light']},
		],
		wallSeconds: 30,
	});
});
