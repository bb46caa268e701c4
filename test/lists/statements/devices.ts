import {countsOf, library, writeShards} from '../../helpers/statements.ts';
import {testWith} from '../../helpers/tools.ts';

const attributes = `#pragma once
#ifndef __device__
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#endif
template <int N> int f() { return N; }
#define MAKE(N) template int f<N>()
`;

const files = device => ({
	'k.hpp': attributes,
	'same.cpp': `#include "k.hpp"
__device__ int helper() { return 1; }
template <int N> __device__ int run() { return helper() + N; }
#ifndef ${device}
int on_host() { return 2; }
#endif
template __device__ int run<1>();
MAKE(2);
`,
	'guarded.cpp': `#include "k.hpp"\nMAKE(1);\n#ifndef ${device}\nMAKE(2);\n#endif\n`,
	'differs.cpp': `#include "k.hpp"\n#ifdef ${device}\n#define N 1\n#else\n#define N 2\n#endif\nMAKE(N);\nMAKE(3);\n`,
});

const compilers = [
	[
		'clang++-19 -O2 -x hip -nogpuinc -nogpulib --offload-arch=gfx90a --offload-arch=gfx908',
		'__gfx908__',
	],
	['hipcc -x hip --offload-arch=gfx90a', '__HIP_DEVICE_COMPILE__'],
	['nvcc -x cu -arch=sm_80', '__CUDA_ARCH__'],
];

for (const [command, device] of compilers) {
	const [compiler] = command.split(' ');
	testWith(compiler)(`what differs between the passes of ${compiler} is left whole`, async t => {
		const project = library(t, files(device), command);
		const {sources, skipped} = await project.readFully();
		t.deepEqual(countsOf(sources), {same: 2});
		t.deepEqual(
			skipped.map(({line, reason}) => [line, reason]),
			[4, 7].map(line => [line, 'this differs between the host and device passes']),
		);
		const [, withDeviceCode] = writeShards(project, sources);
		await t.notThrowsAsync(project.compile(['-c', withDeviceCode, '-o', 'shard.o']));
	});
}
