import fs from 'node:fs';
import {buildTest, makeProject} from '../../helpers/project.ts';

const sizes = [1, 2, 3, 4, 5, 6];

/** The build generates a file for each size, and takes every file of src/ too. */
const files = {
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(family CXX)
set(generated ${sizes.map(size => `op_${size}.cpp`).join(' ')})
add_custom_command(OUTPUT \${generated} COMMAND sh \${CMAKE_SOURCE_DIR}/generate.sh DEPENDS generate.sh)
file(GLOB written CONFIGURE_DEPENDS src/*.cpp)
add_library(ops SHARED \${generated} \${written})
target_include_directories(ops PUBLIC .)
add_executable(app main.cpp)
target_link_libraries(app ops)
`,
	'generate.sh': `for size in ${sizes.join(' ')}; do
printf '#include "k.hpp"\\nusing op = Tile<%s>;\\nvoid run_%s() { op::show(); }\\n' $size $size > op_$size.cpp
done
`,
	'k.hpp': `extern "C" int printf(const char*, ...);
template <int N> struct Tile { static void show() { printf("%d ", N); } };
`,
	'main.cpp': `void ${sizes.map(size => `run_${size}()`).join(', ')};
int main() { ${sizes.map(size => `run_${size}();`).join(' ')} }
`,
	...Object.fromEntries([7, 8, 9].map(size => [`src/op_${size}.cpp`, written(size)])),
};

function written(size, name = size) {
	return `#include "k.hpp"\nusing op = Tile<${size}>;\nvoid run_${name}() { op::show(); }\n`;
}

const shardsAmong = names => names.filter(name => !/gate|anchor/.test(name));

buildTest(
	'generated files are merged on the first build, and follow under plain ninja',
	async t => {
		const project = await makeProject(t, files).configure();
		const exported = async () =>
			(await project.exec('nm', ['-DC', 'build/libops.so'])).stdout
				.match(/(?<=T run_)\d+/g)
				.join('');
		const {stdout} = await project.run('build', '--shards', '1');
		t.regex(stdout, /Verified 9 instances/);
		t.is(await project.output(), '1 2 3 4 5 6 ');
		t.notRegex(project.read('build/build.ninja'), /op_\d\.cpp\.o/);

		project.write('generate.sh', `${files['generate.sh']}# The same text again\n`);
		t.deepEqual(await project.compiled(), []);

		project.write('src/op_8.cpp', written(80, 8));
		t.is(shardsAmong(await project.compiled()).length, 2);
		project.write('src/op_8.cpp', written(81, 8));
		const recompiled = shardsAmong(await project.compiled());
		t.is(recompiled.length, 1);
		t.notRegex(project.read(`build/shard-tui/sources/${recompiled[0]}`), /op_[^8]\.cpp/);

		fs.rmSync(project.at('src/op_7.cpp'));
		project.write('src/op_0.cpp', written(0));
		project.edit('generate.sh', '$size $size', '${size}0 $size');
		await project.ninja();
		t.is(await exported(), '012345689');
		t.is(await project.output(), '10 20 30 40 50 60 ');
	},
);

buildTest('a generator that fails is reported with its own words', async t => {
	const failing = {...files, 'generate.sh': 'echo no python here; exit 3\n'};
	const project = await makeProject(t, failing).configure();
	const {stderr, exitCode} = await project.attempt('write');
	t.not(exitCode, 0);
	t.regex(stderr, /generates sources failed[^]*no python here/);
});

buildTest('files whose header gives each a counter of its own build alone', async t => {
	const header = files['k.hpp']
		.replace('N);', 'N + calls++);')
		.replace('\n', '\nstatic int calls;\n');
	const project = await makeProject(t, {...files, 'k.hpp': header}).configure();
	const {all} = await project.run('build', '--shards', '1');
	t.regex(all, /calls/);
	t.is(await project.output(), '1 2 3 4 5 6 ');
});
