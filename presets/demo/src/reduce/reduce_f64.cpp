#include "tilekit/reduce_instances.hpp"

namespace tilekit {

void add_reduce_f64(Operations& operations) {
    add_device_operation_instances(operations, reduce_blocks<F64, Add>{});
    add_device_operation_instances(operations, reduce_blocks<F64, Max>{});
}

} // namespace tilekit
