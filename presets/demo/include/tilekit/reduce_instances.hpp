#pragma once

#include "tilekit/reduce.hpp"

namespace tilekit {

template <class Value, class Combine>
using reduce_blocks = std::tuple<
    //           log2(threads)  vector
    Reduce<Value, Combine, 8,   4>,
    Reduce<Value, Combine, 6,   1>,
    Reduce<Value, Combine, 9,  16>>;

} // namespace tilekit
