#include "tilekit/gemm_instances.hpp"

namespace tilekit {

void add_gemm_f32_row(Operations& operations) {
    add_device_operation_instances(operations, gemm_tiles<F32, Layout::Row, Layout::Row>{});
    add_device_operation_instances(operations, gemm_tiles<F32, Layout::Row, Layout::Column>{});
}

} // namespace tilekit
