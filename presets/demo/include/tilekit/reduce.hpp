// Reduces each row of a matrix: one block a row, with a tree in shared memory.
#pragma once

#include "tilekit/operation.hpp"

namespace tilekit {

struct Add {
    static constexpr const char* name = "add";
    static constexpr int identity = 0;
    template <class Sum> TILEKIT_INLINE static Sum apply(Sum a, Sum b) { return a + b; }
};

struct Max {
    static constexpr const char* name = "max";
    static constexpr int identity = -1000000;
    template <class Sum> TILEKIT_INLINE static Sum apply(Sum a, Sum b) { return a > b ? a : b; }
};

template <class Value, class Combine, int Levels, int VectorWidth>
struct Reduce final : Operation {
    using Sum = typename Traits<Value>::Sum;

    struct Kernel {
        static constexpr int threads = 1 << Levels;
        struct Shared { Sum partial[threads]; };

        const Value* input;
        Sum* output;
        int length;

        TILEKIT_DEVICE void operator()(int row, Shared& shared) const {
            in_parallel<threads>([&](int thread) {
                Sum sum = Combine::identity;
                for (int index = thread * VectorWidth; index < length; index += threads * VectorWidth) {
                    unroll<VectorWidth>([&](auto lane) { sum = Combine::apply(sum, Sum(input[row * length + index + lane.value])); });
                }
                shared.partial[thread] = sum;
            });
            unroll<Levels>([&](auto level) {
                const int half = threads >> (level.value + 1);
                in_parallel<threads>([&](int thread) {
                    if (thread < half) shared.partial[thread] = Combine::apply(shared.partial[thread], shared.partial[thread + half]);
                });
            });
            in_parallel<threads>([&](int thread) {
                if (thread == 0) output[row] = shared.partial[0];
            });
        }
    };

    std::string name() const override {
        return describe(std::string("reduce ") + Traits<Value>::name + " " + Combine::name, Kernel::threads, VectorWidth);
    }

    bool check() const override {
        const int rows = 5, length = 333 * VectorWidth;
        const auto values = sample_values<Value>(rows * length, 3);
        std::vector<Sum> expected(rows, Sum(Combine::identity));
        for (int index = 0; index < rows * length; ++index) {
            expected[index / length] = Combine::apply(expected[index / length], Sum(values[index]));
        }
        Buffer<Value> input(values);
        Buffer<Sum> output{std::vector<Sum>(rows)};
        return launch(rows, Kernel{input.data(), output.data(), length}) && output.read() == expected;
    }
};

} // namespace tilekit
