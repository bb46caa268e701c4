// Weighted sums of each value's neighbours. The build generates one small file for each instance.
#pragma once

#include "tilekit/operation.hpp"

namespace tilekit {

// What lies beyond the two ends of the input.
enum class Edge { Zero, Clamp, Wrap };

template <class Value>
TILEKIT_INLINE typename Traits<Value>::Sum neighbour(const Value* values, int index, int length, Edge edge) {
    using Sum = typename Traits<Value>::Sum;
    if (index >= 0 && index < length) return Sum(values[index]);
    if (edge == Edge::Zero) return Sum(0);
    if (edge == Edge::Clamp) return Sum(values[index < 0 ? 0 : length - 1]);
    return Sum(values[(index + length) % length]);
}

// All that the stencils of one precision have in common.
template <class Value>
class StencilBase : public Operation {
  public:
    using Sum = typename Traits<Value>::Sum;

    StencilBase(int radius, Edge edge) : radius_(radius), edge_(edge) {}

    std::string name() const override {
        const char* const edges[] = {" zero", " clamp", " wrap"};
        return describe(std::string("stencil ") + Traits<Value>::name + edges[static_cast<int>(edge_)], radius_);
    }

    bool check() const override {
        const auto values = sample_values<Value>(length, 6);
        std::vector<Sum> expected(length);
        for (int index = 0; index < length; ++index) {
            for (int step = 0; step <= 2 * radius_; ++step) {
                expected[index] += Sum(step + 1) * neighbour(values.data(), index + step - radius_, length, edge_);
            }
        }
        return compute() == expected;
    }

    std::string result() const override {
        unsigned checksum = 0;
        for (const Sum sum : compute()) checksum = checksum * 31 + static_cast<unsigned>(static_cast<int>(sum));
        return describe(", checksum", checksum);
    }

  protected:
    static constexpr int length = 100;
    virtual bool run(const Value* input, Sum* output) const = 0;

  private:
    std::vector<Sum> compute() const {
        Buffer<Value> input(sample_values<Value>(length, 6));
        Buffer<Sum> output{std::vector<Sum>(length)};
        return run(input.data(), output.data()) ? output.read() : std::vector<Sum>{};
    }

    int radius_;
    Edge edge_;
};

template <class Value, int Radius, Edge edge>
struct Stencil final : StencilBase<Value> {
    using Sum = typename Traits<Value>::Sum;

    struct Kernel {
        static constexpr int threads = 64;
        struct Shared { char unused; };

        const Value* input;
        Sum* output;
        int length;

        TILEKIT_DEVICE void operator()(int block, Shared&) const {
            in_parallel<threads>([&](int thread) {
                const int index = block * threads + thread;
                if (index >= length) return;
                Sum sum = 0;
                for (int step = 0; step <= 2 * Radius; ++step) sum += Sum(step + 1) * neighbour(input, index + step - Radius, length, edge);
                output[index] = sum;
            });
        }
    };

    Stencil() : StencilBase<Value>(Radius, edge) {}

    bool run(const Value* input, Sum* output) const override { return launch(2, Kernel{input, output, this->length}); }
};

} // namespace tilekit
