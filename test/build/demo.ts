import fs from 'node:fs';
import {cmakeLists, makeProject, sample, sampleOutput, slowKernel} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const backends = {
	cpu: {compiler: 'c++'},
	cuda: {compiler: 'nvcc', own: '90', other: '80', tuned: 256, unknown: '70'},
	hip: {
		compiler: 'hipcc',
		own: 'gfx90a:xnack+',
		other: 'gfx908',
		tuned: 512,
		unknown: 'gfx1030:xnack+',
	},
};

for (const [backend, {compiler, own, other, tuned, unknown}] of Object.entries(backends)) {
	testWith(
		'cmake',
		'ninja',
		compiler,
	)(`the demo builds with ${compiler}, in every list format`, async t => {
		const project = makeProject(t, {'.keep': ''});
		fs.rmSync(project.at('.keep'));
		// A GPU compiler takes several times as long, so it builds fewer rows of the lists.
		const {stdout} = await project.run(
			'demo',
			'.',
			'--backend',
			backend,
			...(own ? ['--arch', own, '--generic-only'] : []),
		);
		t.regex(stdout, /Verified \d{2,} instances[^]*Timeline by job slot/);
		t.notRegex(project.read('build/.ninja_log'), /stencil_\w+\.cpp\.o/);
		t.deepEqual(
			[...new Set((await project.json('list')).sources.map(({format}) => format))].sort(),
			['declared', 'merged', 'modulo', 'statements', 'tuple'],
		);
		const checked = await project.output('tilekit-check');
		t.is(checked.match(/^stencil /gm).length, 48);
		t.regex(checked, own ? /(0 wrong|none run: there is no GPU)$/ : /125 instances, 0 wrong$/);
		t.regex(
			await project.output('tilekit-lookup', other ?? 'cpu'),
			/f32 width 4: reduce f32 add 64 4\n[^]*f64 width 8: none/,
		);
		if (!own) return;

		t.regex(
			await project.output('tilekit-lookup', own),
			new RegExp(`f32 width 1: reduce f32 add 64 1\n.*f32 width 4: reduce f32 add ${tuned} 4\n`),
		);
		t.regex((await project.attempt('write', '--arch', unknown)).stderr, /cannot build for/);
		await project.run('write', '--arch', `${own};${other}`);
		const commands = JSON.parse(project.read('build/compile_commands.json')).filter(({command}) =>
			/tilekit-lookup\.\w+\.dir/.test(command),
		);
		t.true(
			commands.length > 0 &&
				commands.every(({command}) => !new RegExp(`[=_]${other}\\b`).test(command)),
		);
	});
}

const launching = sample['include/kernel.hpp']
	.replace(
		'#include <tuple>',
		'#include <tuple>\n#ifdef __HIPCC__\n#include <hip/hip_runtime.h>\n#endif\n__device__ int shared_step(int);\ntemplate <class Type, int Tile> __global__ void kernel(int* value) { *value = shared_step(Tile); }',
	)
	.replace('++out.count;', 'if (++out.count < 0) kernel<Type, Tile><<<1, 1>>>(nullptr);');
const separable = {
	...sample,
	'include/kernel.hpp': launching,
	'src/other.cpp':
		'#include "kernel.hpp"\n__device__ int shared_step(int value) { return value + 1; }\n',
};

testWith(
	'cmake',
	'ninja',
	'nvcc',
)('shards link under -rdc=true', async t => {
	const body =
		'enable_language(CUDA)\nfile(GLOB all src/*.cpp main.cpp)\nset_source_files_properties(${all} PROPERTIES LANGUAGE CUDA)\nset_target_properties(ops app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)';
	const project = await makeProject(t, {
		...separable,
		'CMakeLists.txt': cmakeLists(body),
	}).configure(['-DCMAKE_CUDA_ARCHITECTURES=80']);
	t.regex((await project.run('build', '--shards', '2')).stdout, /Verified 8 instances/);
	t.is(await project.output(), sampleOutput);
	t.regex((await project.run('verify', '--original')).stdout, /The same as the original/);
});

testWith(
	'cmake',
	'ninja',
	'hipcc',
)('shards link under -fgpu-rdc', async t => {
	const lists = cmakeLists()
		.replace('STATIC', 'OBJECT')
		.replace(
			'add_library',
			'add_compile_options(-fgpu-rdc --offload-arch=gfx90a)\nadd_link_options(-fgpu-rdc --offload-arch=gfx90a)\nadd_library',
		);
	const project = makeProject(t, {...separable, 'CMakeLists.txt': lists});
	project.env = {HIP_PLATFORM: 'amd'};
	await project.configure(['-DCMAKE_CXX_COMPILER=hipcc']);
	t.regex((await project.run('build', '--shards', '2')).stdout, /Verified 8 instances/);
	t.is(await project.output(), sampleOutput);
});

testWith(
	'cmake',
	'ninja',
	'hipcc',
)("--trace reads the shards' device passes too", async t => {
	const kernel = slowKernel.replace(
		'namespace lib {',
		'#ifdef __HIP_DEVICE_COMPILE__\n#define Kernel OnDevice\n#endif\n$&',
	);
	const project = makeProject(t, {...sample, 'include/kernel.hpp': kernel});
	project.env = {HIP_PLATFORM: 'amd'};
	await project.configure([
		'-DCMAKE_CXX_COMPILER=hipcc',
		'-DCMAKE_CXX_FLAGS=--offload-arch=gfx90a',
	]);
	const {trace} = await project.json('build', '--shards', '2', '--trace');
	t.true(['lib::Kernel::add', 'lib::OnDevice::add'].every(name => name in trace.templates));
});
