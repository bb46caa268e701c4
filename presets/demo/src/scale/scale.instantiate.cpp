#include "tilekit/scale.hpp"

#define TILEKIT_INSTANTIATE_SCALE(Value)               \
    template void add_scale<Value, 1>(Operations&); \
    template void add_scale<Value, 4>(Operations&)

namespace tilekit {

// begin
TILEKIT_INSTANTIATE_SCALE(F32);
// split
TILEKIT_INSTANTIATE_SCALE(F64);
// split
template void add_scale<I8, 16>(Operations&);
// end

} // namespace tilekit
