// Sums of rows, whose instances are declared in shard-tui.config.yaml and not in a C++ list.
#pragma once

#include "tilekit/reduce.hpp"

namespace tilekit {

template <class Value, int Levels, int VectorWidth>
std::unique_ptr<Operation> make_row_sum() {
    return std::make_unique<Reduce<Value, Add, Levels, VectorWidth>>();
}

} // namespace tilekit
