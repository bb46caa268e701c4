// The little that differs between CUDA, HIP and a plain CPU.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#if defined(__HIPCC__)
#include <hip/hip_runtime.h>
#define TILEKIT_API(name) hip##name
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define TILEKIT_API(name) cuda##name
#endif

#ifdef TILEKIT_API
#define TILEKIT_INLINE __host__ __device__ inline __attribute__((always_inline))
#define TILEKIT_DEVICE __device__ inline __attribute__((always_inline))
#else
#define TILEKIT_INLINE inline __attribute__((always_inline))
#define TILEKIT_DEVICE TILEKIT_INLINE
#endif

namespace tilekit {

// Unrolls at compile time, which is where such libraries spend their build.
template <class Body, int... Steps>
TILEKIT_DEVICE void unroll(Body&& body, std::integer_sequence<int, Steps...>) {
    (body(std::integral_constant<int, Steps>{}), ...);
}

template <int Count, class Body>
TILEKIT_DEVICE void unroll(Body&& body) {
    unroll(body, std::make_integer_sequence<int, Count>{});
}

#ifdef TILEKIT_API

// A kernel is a series of phases. Every thread of a block runs each one, then waits for the others.
template <int Threads, class Phase>
TILEKIT_DEVICE void in_parallel(Phase&& phase) {
    phase(static_cast<int>(threadIdx.x));
    __syncthreads();
}

template <class Value, int Threads>
struct PerThread {
    Value value{};
    TILEKIT_DEVICE Value& operator[](int) { return value; }
};

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads) run_blocks(Kernel kernel) {
    __shared__ typename Kernel::Shared shared;
    kernel(static_cast<int>(blockIdx.x), shared);
}

template <class Kernel>
bool launch(int blocks, const Kernel& kernel) {
    run_blocks<<<blocks, Kernel::threads>>>(kernel);
    return TILEKIT_API(GetLastError)() == TILEKIT_API(Success) && TILEKIT_API(DeviceSynchronize)() == TILEKIT_API(Success);
}

inline bool has_device() {
    int count = 0;
    return TILEKIT_API(GetDeviceCount)(&count) == TILEKIT_API(Success) && count > 0;
}

template <class Value>
class Buffer {
  public:
    explicit Buffer(const std::vector<Value>& values) : size_(values.size()) {
        (void)TILEKIT_API(Malloc)(reinterpret_cast<void**>(&data_), size_ * sizeof(Value));
        (void)TILEKIT_API(Memcpy)(data_, values.data(), size_ * sizeof(Value), TILEKIT_API(MemcpyHostToDevice));
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { (void)TILEKIT_API(Free)(data_); }
    Value* data() { return data_; }
    std::vector<Value> read() const {
        std::vector<Value> values(size_);
        (void)TILEKIT_API(Memcpy)(values.data(), data_, size_ * sizeof(Value), TILEKIT_API(MemcpyDeviceToHost));
        return values;
    }

  private:
    Value* data_ = nullptr;
    std::size_t size_;
};

#else

template <int Threads, class Phase>
void in_parallel(Phase&& phase) {
    for (int thread = 0; thread < Threads; ++thread) phase(thread);
}

template <class Value, int Threads>
struct PerThread {
    Value values[Threads]{};
    Value& operator[](int thread) { return values[thread]; }
};

template <class Kernel>
bool launch(int blocks, const Kernel& kernel) {
    typename Kernel::Shared shared;
    for (int block = 0; block < blocks; ++block) kernel(block, shared);
    return true;
}

inline bool has_device() { return true; }

template <class Value>
class Buffer {
  public:
    explicit Buffer(std::vector<Value> values) : values_(std::move(values)) {}
    Value* data() { return values_.data(); }
    std::vector<Value> read() const { return values_; }

  private:
    std::vector<Value> values_;
};

#endif

} // namespace tilekit
