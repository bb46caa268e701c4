import fs from 'node:fs';
import {buildTest, makeProject} from '../helpers/project.ts';

const cmake = body => `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
set(CMAKE_CXX_STANDARD 17)
include_directories(. include \${CMAKE_BINARY_DIR})
${body}
`;
const program = sources => `add_library(ops STATIC ${sources})
add_executable(app main.cpp)
target_link_libraries(app ops)`;
const statements = (...numbers) =>
	numbers.map(number => `template int scaled<${number}>();\n`).join('');
const printing = (...numbers) => `extern "C" int printf(const char*, ...);
template <int N> int scaled();
int main() { ${numbers.map(number => `printf("%d ", scaled<${number}>());`).join(' ')} }
`;

const files = {
	'CMakeLists.txt': cmake(program('low.cpp high.cpp')),
	'kernel.hpp': '#pragma once\ntemplate <int N> int scaled() { return N; }\n',
	'low.cpp': `#include "kernel.hpp"\n${statements(1, 2, 3)}`,
	'high.cpp': `#include "kernel.hpp"\n${statements(4, 5, 6)}`,
	'main.cpp': printing(1, 2, 3, 4, 5, 6),
};
const expected = '1 2 3 4 5 6 ';

async function sharded(t, changes = {}, name) {
	const project = await makeProject(t, {...files, ...changes}, name).configure();
	await project.run('build', '--shards', '3');
	return project;
}

const isSwapped = (project, source) =>
	!project.read('build/compile_commands.json').includes(`"file": "${project.at(source)}"`);

buildTest('a moved header, a renamed source and a renamed target are followed', async t => {
	const project = await sharded(t);
	fs.mkdirSync(project.at('include'));
	fs.renameSync(project.at('kernel.hpp'), project.at('include/kernel.hpp'));
	fs.renameSync(project.at('low.cpp'), project.at('renamed.cpp'));
	project.edit('CMakeLists.txt', 'low.cpp', 'renamed.cpp');
	project.edit('renamed.cpp', /$/, 'template <> int scaled<7>() { return 70; }\n');
	project.write('main.cpp', printing(1, 4, 7));
	await project.ninja();
	t.is(await project.output(), '1 4 70 ');
	t.true(isSwapped(project, 'high.cpp'), 'the other source keeps its shards');

	project.edit('CMakeLists.txt', /ops/g, 'kernels');
	await project.ninja();
	t.is(await project.output(), '1 4 70 ');
});

buildTest('state that an edit brings in is built once, in the same run of ninja', async t => {
	const project = await sharded(t);
	project.edit('kernel.hpp', /template.*/, 'static int calls;\n$&');
	project.edit('kernel.hpp', 'return N', 'return ++calls');
	t.regex((await project.ninja()).stdout, /built whole: .*calls/);
	t.is(await project.output(), '1 2 3 1 2 3 ');
	t.regex((await project.json('list')).skipped[0].reason, /calls/);

	await project.ninja();
	t.is(await project.output(), '1 2 3 1 2 3 ');
	t.regex((await project.ninja()).stdout, /no work to do/);
});

buildTest('without Node, a header edit builds the originals, unchecked shards never', async t => {
	const project = await sharded(t);
	fs.rmSync(project.at('build/shard-tui/build-step.mjs'));
	project.write(
		'kernel.hpp',
		'static int calls;\ntemplate <int N> int scaled() { return ++calls; }\n',
	);
	t.regex((await project.ninja()).stdout, /original sources are built/);
	t.is(await project.output(), '1 2 3 1 2 3 ');
});

buildTest('an archive still gives all of a source to a library that needs a part', async t => {
	const project = await sharded(t, {
		'CMakeLists.txt': cmake(`set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_library(ops STATIC low.cpp)
add_library(outer SHARED outer.cpp)
target_link_libraries(outer ops)`),
		'outer.cpp': 'template <int N> int scaled();\nint outer() { return scaled<2>(); }\n',
	});
	const {stdout} = await project.exec('nm', ['-DC', '--defined-only', 'build/libouter.so']);
	t.true(isSwapped(project, 'low.cpp'));
	t.deepEqual(stdout.match(/scaled<\d>|shard_tui/g).sort(), [
		'scaled<1>',
		'scaled<2>',
		'scaled<3>',
	]);
});

buildTest('a generator that links one sharded library may write the list of another', async t => {
	const project = makeProject(t, {
		...files,
		'CMakeLists.txt': cmake(`add_library(low STATIC low.cpp)
add_executable(tool tool.cpp)
target_link_libraries(tool low)
add_custom_command(OUTPUT made.cpp COMMAND tool > made.cpp DEPENDS tool)
${program('made.cpp')}`),
		'tool.cpp': `extern "C" int printf(const char*, ...);
template <int N> int scaled();
int main() {
  printf("#include \\"kernel.hpp\\"\\n");
  for (int n = 1; n < 4; ++n) printf("template int scaled<%d>();\\n", 10 * n + scaled<1>());
}
`,
		'main.cpp': printing(11, 21, 31),
	});
	await project.configure();
	await project.run('build', '--shards', '4');
	t.true(isSwapped(project, 'low.cpp') && isSwapped(project, 'build/made.cpp'));
	t.is(await project.output(), '11 21 31 ');

	// A new configure makes the step run with no knowledge of its inputs.
	project.edit('tool.cpp', '10 * n', '100 * n');
	project.write('main.cpp', printing(101, 201, 301));
	fs.rmSync(project.at('build/.ninja_deps'));
	await project.ninja();
	t.is(await project.output(), '101 201 301 ');
});

buildTest('a write that CMake rejects is taken back, and the build goes on', async t => {
	const project = await sharded(t, {}, 'a#b');
	t.is(await project.output(), expected);
	t.notRegex(project.read('build/CMakeCache.txt'), /shard-tui/);
	t.regex((await project.json('list')).skipped[0].reason, /CMake does not accept/);
});

buildTest('a write into a project whose own CMake files are broken changes nothing', async t => {
	const project = await makeProject(t, files).configure();
	project.edit('CMakeLists.txt', /$/, 'message(FATAL_ERROR "my own fault")\n');
	t.regex((await project.attempt('write', '--shards', '3')).stderr, /my own fault/);
	t.notRegex(project.read('build/CMakeCache.txt'), /shard-tui/);
	project.write('CMakeLists.txt', files['CMakeLists.txt']);
	await project.ninja();
	t.is(await project.output(), expected);
	t.deepEqual((await project.json('list')).skipped, []);
});

buildTest('write and restore recompile no file that CMake rewrites unchanged', async t => {
	const project = await makeProject(t, {
		...files,
		'CMakeLists.txt': cmake(`file(WRITE \${CMAKE_BINARY_DIR}/same.cpp "int same() { return 1; }")
${program('low.cpp high.cpp ${CMAKE_BINARY_DIR}/same.cpp')}`),
	}).configure();
	await project.ninja();
	await project.run('write', '--shards', '2');
	t.deepEqual(await project.compiled(), project.generated());
	await project.run('restore');
	t.false(fs.existsSync(project.at('build/compile_commands.json')));
	t.false((await project.compiled()).includes('same.cpp'));
});

buildTest('declared lists follow a branch without the config, and a renamed source', async t => {
	const config = `lists:
  extra:
    target: ops
    prologue: '#include "kernel.hpp"'
    statement: template int scaled<\${n}>();
    matrix: [{n: [7, 8, 9]}]
`;
	const project = await sharded(t, {
		'CMakeLists.txt': cmake(program('own.cpp')),
		'own.cpp': 'int own() { return 0; }\n',
		'main.cpp': `#ifdef SHARD_TUI_HAS_extra\n${printing(7, 9)}#else\nint main() {}\n#endif\n`,
		'shard-tui.config.yaml': config,
	});
	fs.rmSync(project.at('shard-tui.config.yaml'));
	await project.ninja();
	t.is(await project.output(), '');

	project.write('shard-tui.config.yaml', config);
	fs.renameSync(project.at('own.cpp'), project.at('base.cpp'));
	project.edit('CMakeLists.txt', 'own.cpp', 'base.cpp');
	await project.ninja();
	t.is(await project.output(), '7 9 ');
});
