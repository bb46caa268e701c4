#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>

#include "tilekit/device.hpp"

namespace tilekit {

// The upper half of a float.
struct BF16 {
    std::uint16_t bits;
    BF16() = default;
    TILEKIT_INLINE BF16(float value) {
        std::uint32_t whole;
        __builtin_memcpy(&whole, &value, sizeof whole);
        bits = static_cast<std::uint16_t>(whole >> 16);
    }
    TILEKIT_INLINE operator float() const {
        const std::uint32_t whole = static_cast<std::uint32_t>(bits) << 16;
        float value;
        __builtin_memcpy(&value, &whole, sizeof value);
        return value;
    }
};
using F32 = float;
using F64 = double;
using I8 = std::int8_t;

template <class Value> struct Traits;
template <> struct Traits<BF16> { using Sum = float; static constexpr const char* name = "bf16"; };
template <> struct Traits<F32> { using Sum = float; static constexpr const char* name = "f32"; };
template <> struct Traits<F64> { using Sum = double; static constexpr const char* name = "f64"; };
template <> struct Traits<I8> { using Sum = int; static constexpr const char* name = "i8"; };

struct Operation {
    virtual ~Operation() = default;
    virtual std::string name() const = 0;
    // Runs the kernel on a problem that does not fill its tiles, and compares with a plain loop.
    virtual bool check() const = 0;
    // What the kernel computed, in short, for comparing two builds.
    virtual std::string result() const { return {}; }
};

using Operations = std::vector<std::unique_ptr<Operation>>;

template <class... Instances>
void add_device_operation_instances(Operations& operations, const std::tuple<Instances...>&) {
    (operations.push_back(std::make_unique<Instances>()), ...);
}

// Small whole numbers, whose sums are exact in every precision and in any order.
template <class Value>
std::vector<Value> sample_values(int count, unsigned seed) {
    std::vector<Value> values;
    for (int index = 0; index < count; ++index) {
        seed = seed * 1664525u + 1013904223u;
        values.push_back(static_cast<Value>(static_cast<float>(static_cast<int>(seed >> 24) % 15 - 7)));
    }
    return values;
}

template <class... Numbers>
std::string describe(std::string name, Numbers... numbers) {
    ((name += " " + std::to_string(numbers)), ...);
    return name;
}

} // namespace tilekit
