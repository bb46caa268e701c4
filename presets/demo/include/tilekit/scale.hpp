// Multiplies a vector by a number.
#pragma once

#include "tilekit/operation.hpp"

namespace tilekit {

template <class Value, int VectorWidth>
struct Scale final : Operation {
    struct Kernel {
        static constexpr int threads = 64;
        struct Shared { char unused; };

        Value* values;
        Value factor;
        int length;

        TILEKIT_DEVICE void operator()(int block, Shared&) const {
            in_parallel<threads>([&](int thread) {
                const int index = (block * threads + thread) * VectorWidth;
                if (index < length) unroll<VectorWidth>([&](auto lane) { values[index + lane.value] *= factor; });
            });
        }
    };

    std::string name() const override { return describe(std::string("scale ") + Traits<Value>::name, VectorWidth); }

    bool check() const override {
        auto values = sample_values<Value>(100 * VectorWidth, 5);
        Buffer<Value> buffer(values);
        for (Value& value : values) value *= 3;
        return launch(2, Kernel{buffer.data(), 3, 100 * VectorWidth}) && buffer.read() == values;
    }
};

template <class Value, int VectorWidth>
void add_scale(Operations& operations) {
    operations.push_back(std::make_unique<Scale<Value, VectorWidth>>());
}

} // namespace tilekit
