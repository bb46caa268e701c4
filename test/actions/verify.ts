import fs from 'node:fs';
import {hip, hipPrelude} from '../helpers/objects.ts';
import {buildTest, makeProject} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const statements = (...numbers) =>
	`#include "f.hpp"\n${numbers.map(number => `template int f<${number}>();`).join('\n')}\n`;

const files = {
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_library(ops STATIC ops.cpp untouched.cpp)
add_executable(app main.cpp)
target_link_libraries(app ops)
`,
	'f.hpp': 'template <int N> int f() { return N; }\n',
	'ops.cpp': `${statements(1, 2, 3)}#ifdef OFF\ntemplate int f<4>();\n#endif\n`,
	'untouched.cpp': 'int not_counted() { return 0; }\n',
	'main.cpp': 'template <int N> int f();\nint main() { return f<1>() - 1; }\n',
};

const originalsKept = project =>
	fs.readdirSync(project.at('build/shard-tui/cache/original')).filter(name => name.endsWith('.o'));

async function fails(t, project, pattern, ...options) {
	const {exitCode, stdout} = await project.attempt('verify', ...options);
	t.regex(stdout, pattern);
	t.is(exitCode, 1);
}

buildTest('verify rests on current objects and finished links', async t => {
	const project = await makeProject(t, files).configure();
	await project.ninja();
	t.regex(
		(await project.run('build', '--shards', '2', '--rebalance')).stdout,
		/^Verified 3 instances$/m,
	);
	t.is(
		(await project.run('verify', '--original')).stdout,
		'Verified 3 instances\nThe same as the original build of 1 file: 3 symbols, 0 kernels, 0 initialisers',
	);
	t.deepEqual(originalsKept(project), [], 'the object from before the swap serves');

	project.edit('f.hpp', 'return N', 'return N * 1');
	await fails(t, project, /^out of date: f\.hpp has changed/);
	project.edit('main.cpp', 'f<1>', 'f<9>');
	await t.throwsAsync(project.ninja());
	await fails(t, project, /^not linked: app\n1 problem; ninja runs the links/);
	t.regex((await project.run('verify', 'ops', '--original')).stdout, /^The same as/m);
	t.is(originalsKept(project).length, 1, 'the header is newer than that object');

	const shard = project.generated().find(name => name.includes('.shard0.'));
	const object = `build/CMakeFiles/ops.dir/shard-tui/sources/${shard}.o`;
	project.write('planted.cpp', statements(7));
	await project.exec('c++', ['-c', 'planted.cpp', '-o', object]);
	await fails(
		t,
		project,
		/^missing: ops\.cpp:\d: [^]*^symbol: int f<\d>\(\) is missing\nsymbol: int f<7>\(\) is new/m,
		'--original',
	);
});

testWith(
	'cmake',
	'ninja',
	'clang++-19',
)('verify --original covers a file with a lean host pass', async t => {
	const [compiler, ...flags] = hip.split(' ');
	const kernel = factor =>
		`${hipPrelude}template <int N> __global__ void k(int* x) { *x *= ${factor}; }\ntemplate __global__ void k<1>(int*);\n`;
	const project = makeProject(t, {
		'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_library(ops OBJECT one.cpp)
target_compile_options(ops PRIVATE -O2 ${flags.join(' ')})
`,
		'one.cpp': kernel(3),
		'planted.cpp': kernel(5),
	});
	await project.configure([`-DCMAKE_CXX_COMPILER=${compiler}`]);
	await project.run('build');
	t.regex((await project.run('verify', '--original')).stdout, /^The same as .* 1 kernel,/m);

	await project.exec(compiler, [
		'-O2',
		...flags,
		'-c',
		'planted.cpp',
		'-o',
		'build/CMakeFiles/ops.dir/one.cpp.o',
	]);
	await fails(
		t,
		project,
		/^kernel: void k<1>\(int\*\) has other machine code for gfx90a \(one\.cpp\)$/m,
		'--original',
	);
});

buildTest('verify --run leaves the build sharded when it is killed', async t => {
	const project = await makeProject(t, files).configure();
	await project.run('build', '--shards', '2');
	// The command runs while the unsharded program is in place, and its parent is shard-tui.
	const {signal} = await project.attempt('verify', '--run', 'kill -KILL $PPID');
	t.is(signal, 'SIGKILL');
	t.deepEqual(
		(await project.compiled()).filter(name => !name.includes('.gate.')),
		[],
	);
	t.regex((await project.exec('ar', ['t', 'build/libops.a'])).stdout, /shard0/);
});

testWith(
	'cmake',
	'ninja',
	'clang++-19',
)('a source whose kernels the optimiser changes in shards is given up', async t => {
	const [compiler, ...flags] = hip.split(' ');
	const instances = [3, 5, 7].map(factor => `template __global__ void k<${factor}>(int*);\n`);
	// With one caller left in a shard, the optimiser puts its constant into the function.
	const header = `${hipPrelude}
inline __attribute__((device, noinline)) int times(int x, int factor) { return x * factor; }
template <int N> __global__ void k(int* x) { *x = times(*x, N); }
`;
	const project = makeProject(t, {
		'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_library(ops OBJECT ops.cpp)
target_compile_options(ops PRIVATE -O2 ${flags.join(' ')})
`,
		'k.hpp': header,
		'ops.cpp': `#include "k.hpp"\n${instances.join('')}`,
	});
	await project.configure([`-DCMAKE_CXX_COMPILER=${compiler}`]);
	await project.run('build', '--shards', '3');
	await fails(t, project, /other machine code[^]*now leaves 1 file whole/, '--original');

	await project.run('build');
	t.regex((await project.json('list')).skipped[0].reason, /other machine code/);
	t.is((await project.attempt('verify', '--original')).exitCode, 0);
});
