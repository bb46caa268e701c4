import fs from 'node:fs';
import {gpuFiles, gpuLists, gpuProject, kernels, user} from '../../helpers/gpu.ts';
import {makeProject} from '../../helpers/project.ts';
import {testWith} from '../../helpers/tools.ts';

const leanTest = testWith('cmake', 'ninja', 'clang++-19');

/** The sources whose host pass instantiated a kernel. */
const fullPasses = output =>
	Array.from(output.matchAll(/In file included from .*\/(\w+)\.cpp:1/g), ([, name]) => name).sort();

const hazards = {
	managed: '__managed__ int shared;',
	registered: `int enrol();
template <int N> struct Entry { static inline int id = enrol(); };
struct Enrols { __host__ __device__ static int run() { return 0; } };
template <int N> __host__ __device__ int touch() {
#ifndef __HIP_DEVICE_COMPILE__
  return Entry<N>::id;
#endif
  return 0;
}
template <int N> __global__ void enrolling(int* out) {
  *out = touch<N>();
}
void* enrolled() { return reinterpret_cast<void*>(enrolling<1>); }`,
};

const harmless = {
	variables: `static __device__ int counter;
__device__ int table[4];
static __device__ int onlyForKernels() { return 1; }
template <int N> __global__ void counting(int* out, int unusedOnHost) {
  *out = counter++ + table[N] + onlyForKernels() + unusedOnHost;
}
void* counted() { return reinterpret_cast<void*>(counting<1>); }`,
	macro: `#define KERNEL(bound) __global__ __attribute__((launch_bounds(bound)))
template <int N> KERNEL(64) void spelled(int* out) {
  *out = work<N>();
}
void* viaMacro() { return reinterpret_cast<void*>(spelled<9>); }`,
};

leanTest('lean objects and depfiles are the plain ones, and hazards stay plain', async t => {
	const extras = {a: '', ...hazards, ...harmless};
	const names = Object.keys(extras);
	const strict =
		'target_compile_options(gpu PRIVATE -Wall -Wextra -Werror -Wno-error=deprecated-declarations)';
	const project = await gpuProject(
		t,
		{
			'CMakeLists.txt': gpuLists(
				names.map(name => `${name}.cpp`).join(' '),
				`${strict}\nadd_executable(app main.cpp)\ntarget_compile_options(app PRIVATE -Werror)`,
			),
			'main.cpp': 'int main() { return OWN; }\n',
			...Object.fromEntries(names.map(name => [`${name}.cpp`, user(name, extras[name])])),
		},
		{name: 'with space'},
	);
	project.env = {CCC_OVERRIDE_OPTIONS: '#+-DOWN=0'};
	const state = async () => ({
		objects: names.map(name => project.object(`${name}.cpp`)),
		dependencies: (await project.ninja('-t', 'deps')).stdout.match(/^ {4}.*/gm).sort(),
	});

	const {stdout, stderr} = await project.run('build', '--jobs', '1');
	t.deepEqual([...new Set(fullPasses(stderr))], ['managed', 'registered']);
	t.notRegex(stderr, /carrying on/);
	t.regex(stdout, /^Full host pass in 1 compile: managed\.cpp:2: a __managed__ variable$/m);
	t.regex((await project.run('report')).stdout, /Lean host pass in \d compile|Full host pass/);
	const lean = await state();
	t.deepEqual(await project.compiled(), []);

	await project.ninja('-t', 'clean');
	t.deepEqual([...new Set(fullPasses((await project.ninja()).stdout))], names.toSorted());
	t.deepEqual(await state(), lean);
});

leanTest('debug information, C++14 and --no-lean each keep the full host pass', async t => {
	const project = await gpuProject(t, {
		'CMakeLists.txt': gpuLists(
			'a.cpp old.cpp debug.cpp',
			`set_source_files_properties(old.cpp PROPERTIES COMPILE_OPTIONS -std=c++14)
set_source_files_properties(debug.cpp PROPERTIES COMPILE_OPTIONS -g)`,
		),
		'include/other.hpp': kernels,
		'old.cpp': user('old'),
		'debug.cpp': user('debug').replace('kernels.hpp', 'other.hpp'),
	});
	t.deepEqual(fullPasses((await project.run('build')).stderr), ['debug', 'old']);
	project.edit('a.cpp', /$/, '\n');
	t.deepEqual(fullPasses((await project.run('build', '--no-lean')).stderr), ['a']);
});

leanTest('a header that the build itself rewrites is never compiled from its old text', async t => {
	const project = await gpuProject(t, {
		'CMakeLists.txt': gpuLists(
			'a.cpp',
			`add_custom_command(OUTPUT \${CMAKE_SOURCE_DIR}/include/kernels.hpp DEPENDS next.hpp
  COMMAND cp \${CMAKE_SOURCE_DIR}/next.hpp \${CMAKE_SOURCE_DIR}/include/kernels.hpp)
target_sources(gpu PRIVATE include/kernels.hpp)`,
		),
		'next.hpp': kernels.replace('__FILE__', '"the new text"'),
	});
	await project.run('build');
	t.true(project.object('a.cpp').includes('the new text'));
	t.deepEqual(await project.compiled(), []);
});

leanTest('a compile that fails only when lean is built plainly, and stays so', async t => {
	// The body must be instantiated for a later one to compile.
	const stateful = `struct Flag { friend auto isSet(Flag); };
template <int N> struct Setter { friend auto isSet(Flag) { return true; } };
template <int N> __global__ void setting(int* out) {
  *out = sizeof(Setter<N>);
}
template __global__ void setting<1>(int*);
bool wasSet() { return isSet(Flag{}); }`;
	const project = await gpuProject(t, {'a.cpp': user('a', stateful)});
	t.regex((await project.run('build')).stderr, /failed with a lean host pass; carrying on/);
	await project.ninja('-t', 'clean');
	const {stdout, stderr} = await project.run('build');
	t.notRegex(stderr, /FAILED/);
	t.regex(stdout, /a\.cpp:1: a lean compile that failed/);

	project.edit('include/kernels.hpp', '+ extra', '+ missing');
	const failed = await project.attempt('build');
	t.is(failed.stderr.match(/^FAILED/gm).length, 1);
	t.regex(failed.stdout, /Failed: include\/kernels\.hpp:6/);
});

testWith(
	'cmake',
	'ninja',
	'clang++-19',
	'ccache',
)(
	'lean and plain builds hit what the other left in ccache, and --trace leaves nothing there',
	async t => {
		const settings = ['-DCMAKE_CXX_COMPILER_LAUNCHER=ccache'];
		const project = await gpuProject(t, {}, {settings});
		const cache = `${project.root}.ccache`;
		// Ccache will not trust a header that is younger than a second or two.
		for (const name of Object.keys(project.snapshot())) fs.utimesSync(project.at(name), 1e9, 1e9);
		project.env = {
			CCACHE_DIR: cache,
			CCACHE_SLOPPINESS: 'include_file_ctime',
			XDG_RUNTIME_DIR: cache,
		};
		const hits = async () =>
			/^direct_cache_hit\t(\d+)/m.exec((await project.exec('ccache', ['--print-stats'])).stdout)[1];

		t.deepEqual(fullPasses((await project.run('build', '--trace')).stderr), []);
		t.deepEqual(
			fs.readdirSync(cache, {recursive: true}).filter(name => name.endsWith('.json')),
			[],
		);
		await project.ninja('-t', 'clean');
		await project.ninja();
		t.is(await hits(), '1');

		project.edit('a.cpp', 'void* a()', 'void* b()');
		fs.utimesSync(project.at('a.cpp'), 1e9, 1e9);
		await project.ninja('-t', 'clean');
		await project.ninja();
		await project.ninja('-t', 'clean');
		await project.run('build');
		t.is(await hits(), '2');
	},
);

testWith(
	'cmake',
	'ninja',
	'hipcc',
)('shards are lean through hipcc, and under --trace', async t => {
	const list = `#include <tuple>
#include "kernels.hpp"
struct Out { void* last; };
template <int N> struct Row { static void add(Out& out) { out.last = reinterpret_cast<void*>(fill<N>); } };
template <class... Rows> void add_device_operation_instances(Out& out, const std::tuple<Rows...>&) { (Rows::add(out), ...); }
using rows = std::tuple<Row<1>, Row<2>>;
void add(Out& out) { add_device_operation_instances(out, rows{}); }
`;
	const project = makeProject(t, {...gpuFiles, 'a.cpp': list});
	project.env = {HIP_PLATFORM: 'amd'};
	await project.configure([
		'-DCMAKE_CXX_COMPILER=hipcc',
		'-DCMAKE_CXX_FLAGS=--offload-arch=gfx90a -nogpuinc',
	]);
	const {stdout, stderr} = await project.run('build', '--shards', '2', '--trace', '--json');
	const {jobs, lean, trace} = JSON.parse(stdout);
	t.notRegex(stderr, /full host pass/);
	t.deepEqual(
		jobs.filter(({kind}) => kind === 'shard').map(({isLean}) => isLean),
		[true, true],
	);
	t.deepEqual(lean.plain, []);
	t.true(trace.frontEndSeconds > 0);
});
