// Transposes a matrix through a padded tile in shared memory.
#pragma once

#include "tilekit/operation.hpp"

namespace tilekit {

template <class Value, int Size, int RowsPerThread>
struct Transpose final : Operation {
    struct Kernel {
        static constexpr int threads = Size * Size / RowsPerThread;
        struct Shared { Value tile[Size][Size + 1]; };

        const Value* input;
        Value* output;
        int rows, columns;

        TILEKIT_DEVICE void operator()(int block, Shared& shared) const {
            const int across = (columns + Size - 1) / Size, top = block / across * Size, left = block % across * Size;
            in_parallel<threads>([&](int thread) {
                unroll<RowsPerThread>([&](auto step) {
                    const int i = thread / Size * RowsPerThread + step.value, j = thread % Size;
                    if (top + i < rows && left + j < columns) shared.tile[i][j] = input[(top + i) * columns + left + j];
                });
            });
            in_parallel<threads>([&](int thread) {
                unroll<RowsPerThread>([&](auto step) {
                    const int j = thread / Size * RowsPerThread + step.value, i = thread % Size;
                    if (top + i < rows && left + j < columns) output[(left + j) * rows + top + i] = shared.tile[i][j];
                });
            });
        }
    };

    std::string name() const override { return describe(std::string("transpose ") + Traits<Value>::name, Size, RowsPerThread); }

    bool check() const override {
        const int rows = 45, columns = 70;
        const auto values = sample_values<Value>(rows * columns, 4);
        std::vector<Value> expected(values.size());
        for (int index = 0; index < rows * columns; ++index) expected[index % columns * rows + index / columns] = values[index];
        Buffer<Value> input(values), output{std::vector<Value>(values.size())};
        const int blocks = (rows + Size - 1) / Size * ((columns + Size - 1) / Size);
        return launch(blocks, Kernel{input.data(), output.data(), rows, columns}) && output.read() == expected;
    }
};

namespace detail {
template <class List, int Stride, int Offset, int... Steps>
auto every_nth(std::integer_sequence<int, Steps...>) -> std::tuple<std::tuple_element_t<Offset + Steps * Stride, List>...>*;
}

// Rows Offset, Offset + Stride, ... of a list.
template <class List, int Stride, int Offset>
using filter_tuple_by_modulo_t = std::remove_pointer_t<decltype(detail::every_nth<List, Stride, Offset>(
    std::make_integer_sequence<int, (static_cast<int>(std::tuple_size<List>::value) + Stride - Offset - 1) / Stride>{}))>;

} // namespace tilekit
