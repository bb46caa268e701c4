import test from 'ava';
import {fitFamily} from '../../source/cost/fit.ts';
import {CostModel, concurrency, familyKey, passWeight} from '../../source/cost/model.ts';

const toolchain = {key: 'clang 15', language: 'hip', devicePasses: 1, threads: 1};
const truth = {setup: 30, rows: [4, 5, 20, 6, 3, 12], each: 1.5};
const instance = (site, row) => ({
	id: `site_____${site}row${row}`,
	site: `site_____${site}`,
	group: `row${row}`,
	kernel: 'Gemm',
	text: `Gemm<F16, ${row}>`,
});
const source = {
	prologue: 'a',
	format: {dispatches: true},
	instances: [0, 1, 2].flatMap(site => truth.rows.map((_, row) => instance(site, row))),
};

const observe = (rows, sites) => ({
	ids: sites.flatMap(site => rows.map(row => instance(site, row).id)),
	seconds:
		truth.setup +
		rows.reduce((total, row) => total + truth.rows[row] + sites.length * truth.each, 0),
});
const observations = [
	observe([0], [0]),
	observe([1, 2], [0, 1, 2]),
	observe([2], [1]),
	observe([3, 4], [0]),
	observe([4, 5], [1, 2]),
	observe([0, 1, 3], [0, 1, 2]),
	observe([5], [0]),
];
const model = new CostModel({
	files: {},
	families: {[familyKey(source, toolchain)]: fitFamily([source], toolchain, observations)},
});

test('a shard that was never compiled is predicted within 10%', t => {
	for (const rows of [
		[0, 2, 4],
		[1, 3, 5],
		[0, 1, 2, 3, 4, 5],
	]) {
		const cost = (kind, row) => model.row(kind, instance(0, row), source, toolchain).seconds;
		const predicted = rows.reduce(
			(total, row) => total + cost('group', row) + 2 * cost('instance', row),
			model.setup(source, toolchain).seconds,
		);
		t.true(
			Math.abs(predicted / observe(rows, [0, 1]).seconds - 1) < 0.1,
			`${predicted} for rows ${rows.join()}`,
		);
	}
});

test('costs carry over to a similar row, but not to another compiler', t => {
	const similar = {...instance(0, 2), group: 'other', text: 'Gemm<BF16, 2>'};
	t.deepEqual(model.row('group', similar, source, toolchain), {
		...model.row('group', instance(0, 2), source, toolchain),
		basis: 'learned',
	});
	t.is(model.row('group', instance(0, 2), source, {...toolchain, key: 'nvcc'}).basis, 'guessed');
});

test('statements that cost next to nothing are told from the set-up', t => {
	const rows = [0, 1, 2, 3, 4, 5];
	const statements = {...source, format: {dispatches: false}};
	const fitted = fitFamily(
		[statements],
		toolchain,
		rows.map(row => ({ids: [instance(0, row).id], seconds: row === 0 ? 90 : 40 + row / 5})),
	);
	t.true(fitted.setup[0] > 36 && fitted.groups.row0.group[0] > 10 * fitted.groups.row1.group[0]);
});

test('each architecture is a pass, and threads trade time for memory', t => {
	t.is(passWeight({devicePasses: 3}, 0.25), 2.5);
	t.deepEqual(concurrency({devicePasses: 3, threads: 3}, 0.25), {wall: 0.4, memory: 3});
});

test('compiles that contradict the model do not make the fit run away', t => {
	const rows = [...Array(16).keys()];
	const compile = (chosen, sites, gigabytes) => ({
		ids: sites.flatMap(site => chosen.map(row => instance(site, row).id)),
		seconds: 100,
		bytes: gigabytes * 2 ** 30,
	});
	// The last needs more than compiles that hold all its instances, which no sum can express.
	const all = [0, 1, 2, 3, 4, 5, 6, 7, 8];
	const compiles = [
		compile(rows.slice(8), all, 1.9),
		compile(rows.slice(0, 8), all, 3.3),
		compile([5, 6, 7, ...rows.slice(9)], all, 1.9),
		compile([0, 1, 2, 3, 4, 8], all, 3.3),
		compile(rows, [0, 1, 2, 3], 2),
		compile(rows, [4, 5, 6, 7], 2),
		compile(rows, [0], 4),
	];
	const instances = rows.map(row => instance(0, row));
	const {setup, groups, sites} = fitFamily([{...source, instances}], toolchain, compiles);
	for (const {ids} of compiles) {
		const shared = [...new Set(ids.map(id => id.slice(10)))].reduce(
			(total, row) => total + groups[row].group[1],
			0,
		);
		const own = ids.reduce(
			(total, id) => total + groups[id.slice(10)].instance[1] * sites[id.slice(0, 10)][1],
			0,
		);
		const gigabytes = (setup[1] + shared + own) / 2 ** 30;
		t.true(gigabytes > 1.5 && gigabytes < 4.5, `${gigabytes} GB`);
	}
});
