// C = A B, with a tile of each operand in shared memory and a tile of C in each thread's registers.
#pragma once

#include "tilekit/operation.hpp"

namespace tilekit {

enum class Layout { Row, Column };

template <Layout layout>
TILEKIT_INLINE int offset(int row, int column, int rows, int columns) {
    return layout == Layout::Row ? row * columns + column : column * rows + row;
}

template <class Value, Layout LayoutA, Layout LayoutB, int BlockM, int BlockN, int BlockK, int ThreadM, int ThreadN, int VectorWidth>
struct Gemm final : Operation {
    using Sum = typename Traits<Value>::Sum;

    struct Kernel {
        static constexpr int threads = BlockM / ThreadM * (BlockN / ThreadN);
        struct Shared { Sum a[BlockK][BlockM], b[BlockK][BlockN]; };
        struct Tile { Sum sums[ThreadM][ThreadN]; };

        const Value *a, *b;
        Sum* c;
        int m, n, k;

        TILEKIT_DEVICE void operator()(int block, Shared& shared) const {
            const int across = (n + BlockN - 1) / BlockN, top = block / across * BlockM, left = block % across * BlockN;
            PerThread<Tile, threads> tiles;
            for (int depth = 0; depth < k; depth += BlockK) {
                in_parallel<threads>([&](int thread) {
                    // K is a multiple of the vector width, so one test covers a whole vector.
                    for (int index = thread * VectorWidth; index < BlockK * BlockM; index += threads * VectorWidth) {
                        const int row = index / BlockK, step = index % BlockK;
                        const bool inside = top + row < m && depth + step < k;
                        unroll<VectorWidth>([&](auto lane) {
                            shared.a[step + lane.value][row] = inside ? Sum(a[offset<LayoutA>(top + row, depth + step + lane.value, m, k)]) : Sum(0);
                        });
                    }
                    for (int index = thread; index < BlockK * BlockN; index += threads) {
                        const int step = index / BlockN, column = index % BlockN;
                        const bool inside = depth + step < k && left + column < n;
                        shared.b[step][column] = inside ? Sum(b[offset<LayoutB>(depth + step, left + column, k, n)]) : Sum(0);
                    }
                });
                in_parallel<threads>([&](int thread) {
                    const int row = first_row(thread), column = first_column(thread);
                    Tile& tile = tiles[thread];
                    unroll<BlockK>([&](auto step) {
                        unroll<ThreadM * ThreadN>([&](auto cell) {
                            constexpr int i = decltype(cell)::value / ThreadN, j = decltype(cell)::value % ThreadN;
                            tile.sums[i][j] += shared.a[step.value][row + i] * shared.b[step.value][column + j];
                        });
                    });
                });
            }
            in_parallel<threads>([&](int thread) {
                unroll<ThreadM * ThreadN>([&](auto cell) {
                    constexpr int i = decltype(cell)::value / ThreadN, j = decltype(cell)::value % ThreadN;
                    const int row = top + first_row(thread) + i, column = left + first_column(thread) + j;
                    if (row < m && column < n) c[row * n + column] = tiles[thread].sums[i][j];
                });
            });
        }

        TILEKIT_DEVICE static int first_row(int thread) { return thread / (BlockN / ThreadN) * ThreadM; }
        TILEKIT_DEVICE static int first_column(int thread) { return thread % (BlockN / ThreadN) * ThreadN; }
    };

    std::string name() const override {
        const std::string layouts = {' ', LayoutA == Layout::Row ? 'r' : 'c', LayoutB == Layout::Row ? 'r' : 'c'};
        return describe(std::string("gemm ") + Traits<Value>::name + layouts, BlockM, BlockN, BlockK, ThreadM, ThreadN, VectorWidth);
    }

    bool check() const override {
        const int m = 150, n = 70, k = 13 * VectorWidth;
        const auto a = sample_values<Value>(m * k, 1), b = sample_values<Value>(k * n, 2);
        std::vector<Sum> expected(m * n);
        for (int cell = 0; cell < m * n; ++cell) {
            for (int step = 0; step < k; ++step) {
                expected[cell] += Sum(a[offset<LayoutA>(cell / n, step, m, k)]) * Sum(b[offset<LayoutB>(step, cell % n, k, n)]);
            }
        }
        Buffer<Value> device_a(a), device_b(b);
        Buffer<Sum> device_c{std::vector<Sum>(m * n)};
        const int blocks = (m + BlockM - 1) / BlockM * ((n + BlockN - 1) / BlockN);
        return launch(blocks, Kernel{device_a.data(), device_b.data(), device_c.data(), m, n, k}) && device_c.read() == expected;
    }
};

} // namespace tilekit
