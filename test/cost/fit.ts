import test from 'ava';
import {fitFamily} from '../../source/cost/fit.ts';
import {familyKey} from '../../source/cost/keys.ts';
import {CostModel} from '../../source/cost/model.ts';
import {concurrency, passWeight, scaleOf} from '../../source/cost/passes.ts';
import {compilesIn} from '../../source/cost/table.ts';
import {shardJob} from '../../source/plan/jobs.ts';
import {makePlan} from '../../source/plan/planner.ts';
import {buildWorkload} from '../../source/plan/workload.ts';
import {noFacts} from '../../source/workspace/build-facts.ts';
import {gigabyte, roomy} from '../helpers/workload.ts';

const toolchain = {key: 'clang 15', language: 'hip', devicePasses: 1, threads: 1};
const evidence = {toolchain, headerBytes: 1.4e6};
const rowFormat = {standIn: 'dispatcher', hasEvenCosts: true};
const upTo = count => [...Array(count).keys()];

/** Each row has a shape of its own, and `numbers` numbers. */
const instanceOf = (site, row, numbers = 40) => ({
	id: `${site}/${row}`,
	site: `site${site}`,
	group: `row${row}`,
	kernel: 'Gemm',
	list: 'tiles',
	file: '/tiles.hpp',
	text: `Gemm<F16, ${row}${', 8'.repeat(numbers - 1)}>`,
	isActive: true,
	row,
	call: site,
});

const sourceOf = (name, instances, format = rowFormat) => ({
	path: `/${name}.cpp`,
	prologue: 'a',
	format,
	instances,
	commands: [],
});

/** One file for each call. */
const siblings = (sites, rows, numbers) =>
	upTo(sites).map(site =>
		sourceOf(
			`op${site}`,
			upTo(rows).map(row => instanceOf(site, row, numbers)),
		),
	);

function tableFor(sources, observations) {
	const fitted = {...fitFamily(sources, evidence, observations), ...compilesIn(observations)};
	return {files: {}, families: {[familyKey(sources[0], toolchain)]: fitted}};
}

const workloadFor = (sources, table = {files: {}, families: {}}, setting = {}) =>
	buildWorkload({
		root: '/',
		sources,
		commands: [],
		dropped: new Set(),
		model: new CostModel(table),
		facts: noFacts,
		evidenceOf: () => ({...evidence, isLean: false, ...setting}),
	});

function jobFor({families: [family]}, instances) {
	const ids = new Set(instances.map(({id}) => id));
	return shardJob(
		family,
		family.items.filter(item => ids.has(item.instance.id)),
	);
}

const grid = (rows, sites) => sites.flatMap(site => rows.map(row => instanceOf(site, row)));
const idsOf = instances => instances.map(({id}) => id);
const assertNear = (t, actual, expected, error) =>
	t.true(Math.abs(actual / expected - 1) < error, `${actual} is not near ${expected}`);

const rowSeconds = [4, 5, 20, 6, 3, 12];
const trueSeconds = (rows, sites) =>
	rows.reduce((total, row) => total + rowSeconds[row] + sites.length * 1.5, 30);
const sources = siblings(3, 6);
const observations = [
	[[0], [0]],
	[
		[1, 2],
		[0, 1, 2],
	],
	[[2], [1]],
	[[3, 4], [0]],
	[
		[4, 5],
		[1, 2],
	],
	[
		[0, 1, 3],
		[0, 1, 2],
	],
	[[5], [0]],
].map(([rows, sites]) => ({ids: idsOf(grid(rows, sites)), seconds: trueSeconds(rows, sites)}));
const table = tableFor(sources, observations);

test('a shard that was never compiled is predicted within 10%', t => {
	const workload = workloadFor(sources, table);
	for (const rows of [
		[0, 2, 4],
		[1, 3, 5],
	]) {
		const {seconds, basis} = jobFor(workload, grid(rows, [0, 1]));
		assertNear(t, seconds, trueSeconds(rows, [0, 1]), 0.1);
		t.is(basis, 'learned');
	}
	// Twice as large as any that was compiled, it is less certain, and says so.
	const {seconds, doubt} = jobFor(workload, grid(upTo(6), [0, 1]));
	assertNear(t, seconds, trueSeconds(upTo(6), [0, 1]), Math.min(doubt, 0.15));
});

test('costs outlive a changed prologue, and carry over to similar rows, but not to another compiler', t => {
	const shard = grid([2], [1]);
	const moved = sources.map(source => ({...source, prologue: 'b'}));
	t.like(jobFor(workloadFor(moved, table), shard), {seconds: 51.5, basis: 'measured'});

	const similar = [{...shard[0], id: 'other', site: 'other', group: 'other'}];
	const job = jobFor(workloadFor([{...sourceOf('other', similar), prologue: 'c'}], table), similar);
	t.is(job.basis, 'learned');
	assertNear(t, job.seconds, 51.5, 0.25);

	const other = {toolchain: {...toolchain, key: 'nvcc'}};
	t.is(jobFor(workloadFor(sources, table, other), shard).basis, 'guessed');
});

test('one whole compile leaves more doubt about a split than several compiles do', t => {
	const whole = {ids: idsOf(grid(upTo(6), [0])), seconds: trueSeconds(upTo(6), [0])};
	const doubtAfter = seen =>
		jobFor(workloadFor(sources, tableFor(sources, seen)), grid([1, 3], [0])).doubt;
	t.true(doubtAfter([whole]) > 1.2 * doubtAfter(observations));
});

test('lean and plain compiles are kept apart', t => {
	const leanOnes = observations.map(seen => ({...seen, seconds: seen.seconds * 0.6, isLean: true}));
	const [timed, unbuilt] = [grid([2], [1]), grid([0, 2, 4], [0, 1])];
	const onlyLean = workloadFor(sources, tableFor(sources, leanOnes), {isLean: true});
	t.like(jobFor(onlyLean, timed), {basis: 'measured', withoutLean: {basis: 'learned'}});

	const both = workloadFor(sources, tableFor(sources, [...observations, ...leanOnes]), {
		isLean: true,
	});
	t.like(jobFor(both, timed).withoutLean, {basis: 'measured', seconds: 51.5});
	const {seconds, withoutLean} = jobFor(both, unbuilt);
	assertNear(t, seconds / withoutLean.seconds, 0.6, 0.03);
	assertNear(t, withoutLean.seconds, trueSeconds([0, 2, 4], [0, 1]), 0.1);
});

test('the sizes in one build’s objects show which rows are dear at one call only', t => {
	const lists = siblings(4, 16);
	const extra = ({row, call}) => (call === 0 && [0, 4, 8, 12].includes(row) ? 90 : 0);
	const timeOf = ({items}) =>
		items.reduce((total, {instance}) => total + 1 + extra(instance), 15) +
		8 * new Set(items.map(item => item.group)).size;
	const longest = ({shards}) => Math.max(...shards.map(timeOf));
	const planWith = known =>
		makePlan({workload: workloadFor(lists, known), limits: roomy(2), choices: {}});

	const first = planWith();
	const seen = first.shards.map(shard => ({
		ids: shard.items.map(item => item.instance.id),
		seconds: timeOf(shard),
		codeSizes: shard.items.map(({instance}) => 10_000 + 700 * extra(instance)),
	}));
	const second = planWith(tableFor(lists, seen));
	t.true(longest(first) > 450);
	t.true(longest(second) < 310, `${longest(second)}`);
	assertNear(t, second.shards[0].seconds, longest(second), 0.1);
});

test('with no history, siblings with elaborate rows repay a long reconfigure, and plain ones do not', t => {
	const shardsFor = lists =>
		makePlan({
			workload: workloadFor(lists, undefined, {isLean: true}),
			limits: roomy(2),
			choices: {},
			priceSeconds: 33,
		}).shards.length;
	t.is(shardsFor(siblings(4, 16, 44)), 2);
	t.is(shardsFor(siblings(7, 12, 8)), 0);
});

test('merged files go into few shards, also after each was timed alone', t => {
	const files = upTo(120).map(index =>
		sourceOf(`kernel${index}`, [instanceOf(index, index)], {standIn: 'none'}),
	);
	const alone = files.map(({instances}, index) => ({
		ids: idsOf(instances),
		seconds: 14 + (index % 9),
	}));
	for (const known of [undefined, tableFor(files, alone)]) {
		const workload = workloadFor(files, known);
		const {shards, cpuSeconds} = makePlan({workload, limits: roomy(2), choices: {}, isQuick: true});
		const apart = workload.families[0].whole.reduce((total, job) => total + job.seconds, 0);
		t.is(shards.length, 2);
		t.true(apart / cpuSeconds > 5, `${apart / cpuSeconds}`);
	}
});

test('statements that cost next to nothing are told from the set-up', t => {
	const statements = [sourceOf('op', grid(upTo(6), [0]), {standIn: 'remainder'})];
	const alone = upTo(6).map(row => ({ids: [`0/${row}`], seconds: row === 0 ? 90 : 40 + row / 5}));
	const workload = workloadFor(statements, tableFor(statements, alone));
	t.true(jobFor(workload, grid([1, 2, 3, 4, 5], [0])).seconds < 55);
	t.true(jobFor(workload, grid([0, 1], [0])).seconds > 80);
});

test('each architecture is a pass, threads trade time for memory, and the lean pass saves once', t => {
	t.is(passWeight({devicePasses: 3}, 0.25), 2.5);
	t.deepEqual(concurrency({devicePasses: 3, threads: 3}, 0.25), {wall: 0.4, memory: 3});
	const {plainTime, leanTime} = scaleOf({devicePasses: 3, threads: 1}, 0.25, 0.8);
	assertNear(t, 100 * plainTime - 80 * leanTime, 20, 1e-9);
});

test('compiles that contradict the model do not make the fit run away', t => {
	const [rows, all] = [upTo(16), upTo(9)];
	// The last needs more than compiles that hold all its instances, which no sum can express.
	const compiles = [
		[rows.slice(8), all, 1.9],
		[rows.slice(0, 8), all, 3.3],
		[[5, 6, 7, ...rows.slice(9)], all, 1.9],
		[[0, 1, 2, 3, 4, 8], all, 3.3],
		[rows, [0, 1, 2, 3], 2],
		[rows, [4, 5, 6, 7], 2],
		[rows, [0], 4],
	].map(([chosen, sites, gigabytes]) => ({
		instances: grid(chosen, sites),
		bytes: gigabytes * gigabyte,
	}));
	const lists = siblings(9, 16);
	const seen = compiles.map(({instances, bytes}) => ({ids: idsOf(instances), seconds: 100, bytes}));
	const workload = workloadFor(lists, tableFor(lists, seen));
	for (const {instances} of compiles) {
		const gigabytes = jobFor(workload, instances.slice(1)).bytes / gigabyte;
		t.true(gigabytes > 1.5 && gigabytes < 4.5, `${gigabytes} GB`);
	}
});

test('templates with listed arguments are cut by arguments, as any of them may be dear', t => {
	const kernels = ['sort', 'copy', 'scale', 'sum'];
	const statements = kernels.flatMap(kernel =>
		upTo(8).map(type => ({
			...instanceOf(kernel, type),
			kernel,
			text: `void ${kernel}<Type${type}>()`,
			hasListedArguments: true,
		})),
	);
	const source = sourceOf('ops', statements, {standIn: 'remainder', hasEvenCosts: false});
	const {shards} = makePlan({workload: workloadFor([source]), limits: roomy(2), choices: {}});
	t.deepEqual(
		shards.map(({items}) => items.filter(({instance}) => instance.kernel === 'sort').length),
		[4, 4],
	);
});
