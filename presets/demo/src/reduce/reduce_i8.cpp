#include "tilekit/reduce_instances.hpp"

namespace tilekit {

void add_reduce_i8(Operations& operations) {
    add_device_operation_instances(operations, reduce_blocks<I8, Add>{});
    add_device_operation_instances(operations, reduce_blocks<I8, Max>{});
}

} // namespace tilekit
