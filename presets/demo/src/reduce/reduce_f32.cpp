#include "tilekit/reduce_instances.hpp"

namespace tilekit {

void add_reduce_f32(Operations& operations) {
    add_device_operation_instances(operations, reduce_blocks<F32, Add>{});
    add_device_operation_instances(operations, reduce_blocks<F32, Max>{});
}

} // namespace tilekit
