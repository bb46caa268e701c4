import {kernelsOf} from '../../../source/objects/kernels.ts';
import {familyFiles, readFamily} from '../../helpers/family.ts';
import {testWith} from '../../helpers/tools.ts';

const compilers = {
	nvcc: 'nvcc -x cu -std=c++17 -arch=sm_80',
	'clang++-19':
		'clang++-19 -x hip -std=c++17 -O2 --offload-arch=gfx90a -nogpuinc -nogpulib -Weverything -Werror ' +
		'-Wno-c++98-compat -Wno-missing-prototypes',
};

// Without HIP's headers, clang needs these two names and no more.
const header = `#ifdef __HIP__
#pragma clang diagnostic ignored "-Wreserved-macro-identifier"
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
#endif
#define OPS ops
template <class Shape> __global__ void fill(int* out) { *out = Shape::size; }`;

for (const [tool, command] of Object.entries(compilers)) {
	testWith(tool)(`kernels keep their names when ${tool} compiles them together`, async t => {
		const member = n => `using shape = Tile<${n}>;
#define OFFSET ${n}
template __global__ void fill<shape>(int*);
namespace OPS { __global__ void own_${n}(int* out) { *out = OFFSET; } }`;
		const family = await readFamily(t, familyFiles({header, member}), command);
		t.deepEqual(family.skipped, []);
		const shard = family.writeShard();
		const {failed, all} = await family.compile('-c', shard, '-o', `${shard}.o`);
		t.false(failed, all);
		t.deepEqual(
			[...new Set(kernelsOf(`${shard}.o`).map(({name}) => name))].sort(),
			[1, 2, 3, 4].flatMap(n => [`_Z4fillI4TileILi${n}EEEvPi`, `_ZN3ops5own_${n}EPi`]).sort(),
		);
	});
}

testWith('clang++-19')(
	'a variable that only the device pass has makes a file build alone',
	async t => {
		const member = n => `void run_${n}() {}
#ifdef __HIP_DEVICE_COMPILE__
__attribute__((device)) const int table_${n} = ${n};
#endif`;
		const {names, skipped} = await readFamily(t, familyFiles({member}), compilers['clang++-19']);
		t.deepEqual(names, []);
		t.like(skipped[0], {line: 4, reason: 'the variable table_1 is state of its own'});
	},
);
