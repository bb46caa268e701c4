import fs from 'node:fs';
import {makeProject} from './project.ts';

/** HIP without its runtime's headers, which compiles in a fraction of a second. */
export const hipOptions =
	'-x hip --offload-arch=gfx90a -nogpuinc -nogpulib -fno-hip-new-launch-api';

export const runtime = `#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((managed))
`;

/** A host pass that instantiates `work` warns, which shows from outside whether it was lean. */
export const work = `#pragma once
#include "runtime.hpp"
template <int N> struct Mark { [[deprecated("full host pass")]] static constexpr int value = N; };
template <int N> __host__ __device__ int work() {
#ifdef __HIP_DEVICE_COMPILE__
  return N;
#else
  return Mark<N>::value;
#endif
}
`;

export const kernels = `#pragma once
#include "work.hpp"
template <int N>
__global__ void fill(int* out, int extra)
{
  *out = work<N>() + extra;
}
inline const char* kernelFile() { return __FILE__; }
inline int kernelLine() { return __LINE__; }
`;

export const user = (name, before = '') => `#include "kernels.hpp"
${before}
void* ${name}() { return reinterpret_cast<void*>(fill<${name.length}>); }
const char* ${name}File() { return kernelFile() + kernelLine(); }
`;

export const gpuLists = (sources, rest = '') => `cmake_minimum_required(VERSION 3.20)
project(gpu CXX)
set(CMAKE_CXX_STANDARD 17)
include_directories(include)
add_library(gpu OBJECT ${sources})
target_compile_options(gpu PRIVATE ${hipOptions} -cuid=fixed)
${rest}
`;

export const gpuFiles = {
	'CMakeLists.txt': gpuLists('a.cpp'),
	'include/runtime.hpp': runtime,
	'include/work.hpp': work,
	'include/kernels.hpp': kernels,
	'a.cpp': user('a'),
};

export async function gpuProject(t, changes = {}, {settings = [], name} = {}) {
	const project = makeProject(t, {...gpuFiles, ...changes}, name);
	project.object = source =>
		fs.readFileSync(project.at(`build/CMakeFiles/gpu.dir/${source}.o`), 'latin1');
	return project.configure(['-DCMAKE_CXX_COMPILER=clang++-19', ...settings]);
}
