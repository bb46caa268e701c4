import fs from 'node:fs';
import {openProject} from '../../source/actions/open.ts';
import {readBuildGraph} from '../../source/project/build-graph.ts';
import {outlookOf} from '../../source/workspace/outlook.ts';
import {planFor} from '../../source/workspace/planning.ts';
import {buildTest, cmakeLists, configured, kernelHeader, listHeader} from '../helpers/project.ts';
import {newer, testWith} from '../helpers/tools.ts';

const open = ({root, build}, overrides = {}) =>
	openProject({source: root, build, overrides: {jobs: 4, ...overrides}});

const rows = Array.from({length: 12}, (_, index) => `Kernel<T, ${index + 1}>`);
const longList = {'include/tiles.hpp': listHeader(rows)};

/** Gives the compiles that match a time in ninja's log. */
function logSeconds(project, pattern, seconds) {
	const lines = project.read('build/.ninja_log').split('\n');
	const timed = line => line.replace(/^\d+\t\d+/, `0\t${seconds * 1000}`);
	project.write(
		'build/.ninja_log',
		lines.map(line => (pattern.test(line) ? timed(line) : line)).join('\n'),
	);
}

buildTest('a finished build is left alone until --rebalance, which says what it costs', async t => {
	const project = await configured(t, longList);
	await project.ninja();
	logSeconds(project, /op_f/, 100);

	const planning = open(project);
	const kept = planFor(planning);
	t.like(kept, {shards: [], heldBack: {reason: 'built'}});
	t.like(outlookOf(planning, kept), {
		commandSeconds: planning.costs.startupSeconds,
		price: {recompiles: 0},
	});

	const {wallSeconds, baselineSeconds, gains, price, range} = outlookOf(
		planning,
		planFor(planning, {rebalance: true}),
	);
	t.true(
		wallSeconds < 0.7 * baselineSeconds && range.low < wallSeconds && wallSeconds < range.high,
	);
	t.true(Math.abs(baselineSeconds - wallSeconds - gains.splitting) < 1e-6);
	t.like(price, {recompiles: 2, recompileSeconds: 200});
	t.true(price.reconfigureSeconds > 0);
	t.is(planFor(open(project, {shards: 3})).shards.length, 3);

	// Once the list is edited there is nothing left to lose.
	fs.utimesSync(project.at('include/tiles.hpp'), new Date(), new Date(Date.now() + 5000));
	t.true(planFor(open(project)).shards.length > 0);
});

/** The code and the compile time of a row both grow with its tile. */
const skewedKernel = kernelHeader
	.replace(
		'template <class Type, int Tile',
		`template <class Type, int Tile, int Step> void unrolled() {
  std::printf("%s", "");
  if constexpr (Step > 0) unrolled<Type, Tile, Step - 1>();
}
template <class Type, int Tile`,
	)
	.replace(
		'++out.count;',
		'++out.count; unrolled<Type, Tile, (Type::bits == 32 && Tile == 5 ? 800 : 10)>();',
	);

buildTest('one build shows which instance is dear, and the baseline stays the same', async t => {
	const project = await configured(t, {...longList, 'include/kernel.hpp': skewedKernel});
	const baselineOf = planning =>
		outlookOf(planning, planFor(planning)).baseline.jobs.map(job => job.name);
	const before = baselineOf(open(project));
	await project.run('build', '--shards', '2');

	const planning = open(project);
	t.deepEqual(baselineOf(planning), before);
	const [dearest, next] = planning.workload.families[0].items.toSorted(
		(a, b) => b.seconds - a.seconds,
	);
	t.like(dearest.instance, {text: 'Kernel<T, 5>', context: '<F32>'});
	t.true(dearest.seconds > 5 * next.seconds);
	t.false(planFor(planning).shards.some(shard => shard.basis === 'guessed'));
});

const withOwnPool = depth => ({
	'CMakeLists.txt': cmakeLists(`set_property(GLOBAL APPEND PROPERTY JOB_POOLS own=${depth})
set_property(TARGET ops app PROPERTY JOB_POOL_COMPILE own)`),
	...longList,
});

buildTest("the project's pool limits the baseline, and a memory limit holds beside it", async t => {
	const project = await configured(t, withOwnPool(3));
	const slotsUsed = () => {
		const planning = open(project, {jobs: 24, memory: 2 ** 36});
		const {schedule} = outlookOf(planning, planFor(planning)).baseline;
		return schedule.filter(({job, start}) => job.kind !== 'step' && start === 0).length;
	};
	t.is(slotsUsed(), 3);

	await project.run('write', '--strategy', 'none', '--memory', '300M', '-j', '8');
	const {pools, steps} = readBuildGraph(project.build);
	const used = new Set(steps.filter(({kind}) => kind === 'compile').map(({pool}) => pool));
	t.deepEqual(
		[...used].map(name => pools.get(name)),
		[1],
	);
	t.is(slotsUsed(), 3);
});

const deepTarget = {
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_executable(first first.cpp)
add_library(second SHARED second.cpp)
add_executable(user first.cpp)
target_link_libraries(user second)
`,
	'first.cpp': 'int main() {}\n',
	'second.cpp': 'int second() { return 2; }\n',
};

async function assertOrderOfNinja(t, settings, ninja) {
	const project = await configured(t, deepTarget, settings);
	const {schedule} = planFor(open(project, {jobs: 1}));
	const compiles = schedule
		.filter(({job}) => job.kind !== 'step')
		.sort((a, b) => a.start - b.start);
	const {stdout} = await project.exec(ninja, ['-C', project.build, '-n', '-j1']);
	t.deepEqual(
		compiles.map(({job}) => job.output),
		Array.from(stdout.matchAll(/Building CXX object (.*)/g), match => match[1]),
	);
}

buildTest('compiles are forecast in the order in which ninja starts them', t =>
	assertOrderOfNinja(t, [], 'ninja'),
);

testWith(
	'cmake',
	'c++',
	newer('ninja'),
)('also in that of a newer ninja', t =>
	assertOrderOfNinja(t, [`-DCMAKE_MAKE_PROGRAM=${newer('ninja')}`], newer('ninja')),
);
