import fs from 'node:fs';
import {readBuildGraph} from '../../source/project/build-graph.ts';
import {
	buildTest,
	built,
	cmakeLists,
	configured,
	makeProject,
	sample,
	sampleOutput,
	slowKernel,
} from '../helpers/project.ts';
import {testWith, which} from '../helpers/tools.ts';

const shardFile = (project, number) =>
	`build/shard-tui/sources/${project.generated().find(name => name.includes(`shard${number}`))}`;

/** What the planned shards' costs rest on. */
async function basisOf(project, ...options) {
	const {shards} = await project.json('plan', ...options);
	return [...new Set(shards.map(({basis}) => basis))].join();
}

buildTest('a build records time and memory, and the next plan rests on them', async t => {
	const project = await configured(t, {'include/kernel.hpp': slowKernel});
	t.is(await basisOf(project, '--shards', '2'), 'guessed');
	const {jobs, wallSeconds} = await project.json('build', '--shards', '2');
	const shards = jobs.filter(({kind}) => kind === 'shard');
	t.is(shards.length, 2);
	t.true(
		shards.every(
			({seconds, cpuSeconds, peakBytes}) =>
				seconds <= wallSeconds && cpuSeconds > 0 && peakBytes > 2 ** 20,
		),
	);
	t.is(await basisOf(project), 'measured');

	await project.run('costs', '--export', 'costs.json');
	const colleague = await configured(t, {
		'include/kernel.hpp': slowKernel,
		'costs.json': project.read('costs.json'),
		'shard-tui.config.yaml': 'costs: costs.json\n',
	});
	t.deepEqual(await colleague.json('costs'), await project.json('costs'));
	t.notRegex(await basisOf(colleague, '--shards', '2'), /guessed/);
});

buildTest("ninja's own log, or a probe, gives the first costs", async t => {
	const [logged, probed] = [
		await configured(t),
		await configured(t, {'include/kernel.hpp': slowKernel}),
	];
	await logged.ninja();
	t.regex((await logged.run('costs')).stdout, / are measured$/m);
	await probed.run('costs', '--probe');
	t.is(await basisOf(probed, '--shards', '2'), 'learned');
	t.false(fs.existsSync(probed.at('build/CMakeFiles/ops.dir/src/op_f16.cpp.o')));
});

buildTest('shards that are built stay, whatever the costs or the job count now say', async t => {
	const globbing = cmakeLists('file(GLOB headers CONFIGURE_DEPENDS include/*)');
	const project = await configured(t, {'CMakeLists.txt': globbing});
	await project.run('build', '--jobs', '4');
	t.deepEqual((await project.json('build', '--jobs', '1')).jobs, []);
});

buildTest("a compile error is traced to the user's row", async t => {
	const project = await built(t);
	project.edit('include/tiles.hpp', 'T, 32', 'T, 0');
	const {exitCode, stdout} = await project.attempt('build');
	t.is(exitCode, 1);
	t.regex(stdout, /Failed: include\/tiles\.hpp:6\nIn tiles<F\d\d> row 3: Kernel<T, 0, 2>/);
});

buildTest('control characters in compiler output never reach the terminal', async t => {
	const project = await configured(t, {'src/other.cpp': '#error "\x1B]0;title\x07\x1B[2J\x9B"\n'});
	const {all} = await project.attempt('build');
	t.regex(all, /#error/);
	t.notRegex(all + (await project.attempt('report')).all, /[\x07\x1B\x9B]/);
});

buildTest(
	'verify names an instance that was dropped on purpose, and one that was doubled',
	async t => {
		const project = await built(t);
		t.regex((await project.run('verify')).stdout, /Verified 8 instances/);
		const [first, second] = [0, 1].map(number => shardFile(project, number));
		const intact = project.read(first);
		const recompile = async (file, text) => {
			project.write(file, text);
			await project.exec('c++', [
				'-std=c++17',
				'-Iinclude',
				'-c',
				file,
				'-o',
				file.replace('build/', 'build/CMakeFiles/ops.dir/').concat('.o'),
			]);
		};
		await recompile(
			first,
			intact.replace(/^__attribute__\(\(used\)\) static void shard_tui_use.*$/m, ''),
		);
		const {exitCode, stdout} = await project.attempt('verify');
		t.is(exitCode, 1);
		t.regex(stdout, /^missing: include\/tiles\.hpp:\d: tiles<F16> row \d: Kernel<T, .*\n1 problem/);

		await recompile(first, intact);
		await recompile(second, intact);
		t.regex((await project.attempt('verify')).stdout, /^doubled: include\/tiles\.hpp/m);
	},
);

buildTest('verify --run compares with the unsharded build', async t => {
	const project = await built(t);
	t.regex(
		(await project.run('verify', '--run', 'build/app')).stdout,
		/equals that of the unsharded/,
	);
	project.edit('main.cpp', 'lib::Out out{};', 'lib::Out out{}; std::puts("edited");');
	t.regex(
		(await project.run('verify', '--run', 'build/app')).stdout,
		/equals that of the unsharded/,
	);
	await project.run('write', '--generic-only');
	const {exitCode, stdout} = await project.attempt('verify', '--run', 'build/app');
	t.is(exitCode, 1);
	t.regex(stdout, /^\+16\/16\/1 32\/16\/1/m);
});

buildTest('a shard that is killed for memory is tried alone, and then split', async t => {
	const launcher = `#!/bin/sh\nfor source; do :; done\nif [ "$(grep -c shard_tui_use "$source")" -gt 4 ]; then echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1; fi\nexec "$@"\n`;
	const project = makeProject(t, {...sample, 'launcher.sh': launcher});
	fs.chmodSync(project.at('launcher.sh'), 0o755);
	await project.configure([`-DCMAKE_CXX_COMPILER_LAUNCHER=${project.at('launcher.sh')}`]);
	const {stderr} = await project.run('build', '--shards', '1', '--jobs', '2');
	t.regex(stderr, /carrying on with 1 at a time[^]*split in two/);
	t.is(await project.output(), sampleOutput);
});

buildTest('a memory budget also holds plain ninja -j8', async t => {
	const project = await configured(t);
	await project.run('write', '--jobs', '8', '--memory', '500 MiB');
	await project.ninja('-j8');
	const {jobs} = await project.json('report');
	const {pools, poolOf} = readBuildGraph(project.build);
	const compiles = jobs.filter(({output}) => /ops\.dir\/.*\.o$/.test(output));
	const isRunningAt = time => job => job.start <= time && time + 0.002 < job.start + job.seconds;
	const together = Math.max(...compiles.map(job => compiles.filter(isRunningAt(job.start)).length));
	const depth = pools.get(poolOf(compiles[0].output));
	t.true(together <= depth && depth < compiles.length, `${together} ran at once in ${depth}`);
});

buildTest('a nested build is named, and keeps to the job limit', async t => {
	const step = `mkdir -p running; touch running/$1; sleep 0.4; ls running >> seen; rm running/$1`;
	const project = await makeProject(t, {
		'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(outer NONE)
include(ExternalProject)
ExternalProject_Add(inner SOURCE_DIR \${CMAKE_SOURCE_DIR}/inner BINARY_DIR inner INSTALL_COMMAND "")`,
		'inner/CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(inner NONE)
foreach(name a b c)
  add_custom_target(\${name} ALL COMMAND sh \${CMAKE_SOURCE_DIR}/step.sh \${name})
endforeach()`,
		'inner/step.sh': step,
	}).configure();
	t.regex((await project.run('build', '--jobs', '1')).stdout, /^Nested build in inner: /m);
	t.deepEqual(project.read('build/inner/seen').trim().split('\n').sort(), ['a', 'b', 'c']);
});

testWith(
	'cmake',
	'ninja',
	'clang++-15',
)('--trace changes no command line, and a clang named c++ is measured', async t => {
	const slower = slowKernel.replace('100000', '200000');
	const project = makeProject(t, {...sample, 'include/kernel.hpp': slower});
	fs.symlinkSync(which('clang++-15'), project.at('c++'));
	await project.configure([`-DCMAKE_CXX_COMPILER=${project.at('c++')}`]);
	const {trace, jobs} = await project.json('build', '--shards', '2', '--trace');
	t.true(trace.frontEndSeconds > 0 && trace.unreadable === 0);
	t.true(trace.inclusive['lib::Kernel::add'] >= trace.templates['lib::Kernel::add']);
	t.true(jobs.filter(({kind}) => kind === 'shard').every(({passes}) => passes.host.seconds > 0));
	t.deepEqual(await project.compiled(), []);
});

buildTest("an error in a merged file or a statement is placed in the user's file", async t => {
	const member = size => `#include "box.hpp"\n\ntemplate struct Box<${size}>;\n`;
	const project = await makeProject(t, {
		'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(p CXX)
file(GLOB sources *.cpp)
add_library(boxes \${sources})`,
		'box.hpp': '#pragma once\ntemplate <int N> struct Box { static_assert(N > 0); void f() {} };\n',
		...Object.fromEntries([1, 2, 3, 4].map(size => [`box_${size}.cpp`, member(size)])),
		'box_3.cpp': member(-3),
		'list.cpp': `#include "box.hpp"\n${[5, 6, -7, 8].map(size => `template struct Box<${size}>;\n`).join('')}`,
	}).configure();
	const failureOf = async only => {
		const {stdout, stderr} = await project.attempt('build', '--shards', '2', '--only', only);
		t.regex(stderr, /FAILED: .*shard-tui\/sources/);
		return /^Failed: (.*)/m.exec(stdout)[1];
	};
	t.is(await failureOf('box_*.cpp'), 'box_3.cpp:3');
	t.is(await failureOf('list.cpp'), 'list.cpp:4');
});
