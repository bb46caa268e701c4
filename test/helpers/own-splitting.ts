import {cmakeLists, kernelHeader, sample, splitting} from './project.ts';

const filter = `#pragma once
#include "kernel.hpp"
namespace lib {
template <class List, int Stride, int Offset, int... Steps>
auto pick(std::integer_sequence<int, Steps...>) -> std::tuple<std::tuple_element_t<Offset + Steps * Stride, List>...>;
template <class List, int Stride, int Offset>
using filter_tuple_by_modulo_t = decltype(pick<List, Stride, Offset>(std::make_integer_sequence<int, (int(std::tuple_size<List>::value) + Stride - Offset - 1) / Stride>{}));
}
`;

/** The sample, with the helpers for modulo sharding but no use of them. */
export const withHelper = {
	...sample,
	'cmake/splitting.cmake': splitting,
	'include/filter.hpp': filter,
};

export const moduloProject = shards => ({
	...withHelper,
	'src/op_f16.cpp': '',
	'src/op.in': `#include "tiles.hpp"
#include "filter.hpp"
namespace lib {
using op_f16 = Out;
template <int Shards, int ShardIndex> void add_op_f16_shard(op_f16& out) {
  add_device_operation_instances(out, filter_tuple_by_modulo_t<tiles<F16>, Shards, ShardIndex>{});
}
}
`,
	'CMakeLists.txt': cmakeLists('', '${generated} src/op_f32.cpp').replace(
		'add_library',
		`include(cmake/splitting.cmake)\ngenerate_sharded_instantiations(INSTANCES_NAME op_f16 TEMPLATE_FILE src/op.in\n  NUM_SHARDS ${shards} # by hand\n  SRC_LIST generated OUTPUT_DIR \${CMAKE_BINARY_DIR}/generated)\nadd_library`,
	),
});

export const markerProject = {
	'cmake/splitting.cmake': splitting,
	'include/kernel.hpp': `${kernelHeader}namespace lib { template <int Tile> void run(); }\n`,
	'src/run.instantiate.cpp': `#include "kernel.hpp"
#define INSTANTIATE(tile) template void run<tile>()
namespace lib {
template <int Tile> void run() { std::printf("%d ", Tile); }
// begin
INSTANTIATE(1);
// split
INSTANTIATE(
    2);
// the small ones
INSTANTIATE(3);
template void run<4>();
// end
}
`,
	'main.cpp':
		'#include "kernel.hpp"\nint main() { lib::run<1>(); lib::run<2>(); lib::run<3>(); lib::run<4>(); }\n',
	'CMakeLists.txt': cmakeLists('', '${pieces}').replace(
		'add_library',
		'include(cmake/splitting.cmake)\nsplit_at_markers(src/run.instantiate.cpp pieces)\nadd_library',
	),
};
