#include "tilekit/gemm_instances.hpp"

namespace tilekit {

void add_gemm_bf16(Operations& operations) {
    add_device_operation_instances(operations, gemm_deep_tiles<Layout::Row, Layout::Row>{});
    add_device_operation_instances(operations, gemm_deep_tiles<Layout::Row, Layout::Column>{});
}

} // namespace tilekit
