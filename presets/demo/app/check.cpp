// Lists every registered instance in order, and checks its result where there is a device to run it on.
#include <cstdio>

#include "tilekit/operation.hpp"

namespace tilekit {
using Adder = void(Operations&);
Adder add_gemm_f32_row, add_gemm_f32_column, add_gemm_f64_row, add_gemm_f64_column, add_gemm_bf16;
Adder add_reduce_f32, add_reduce_f64, add_reduce_i8, add_transpose_instances, add_stencils;
template <class Value, int VectorWidth> void add_scale(Operations&);
} // namespace tilekit

int main() {
    using namespace tilekit;
    Adder* const adders[] = {add_gemm_f32_row,  add_gemm_f32_column, add_gemm_f64_row,  add_gemm_f64_column, add_gemm_bf16,
                             add_reduce_f32,    add_reduce_f64,      add_reduce_i8,     add_transpose_instances, add_stencils,
                             add_scale<F32, 1>, add_scale<F32, 4>,   add_scale<F64, 1>, add_scale<F64, 4>,   add_scale<I8, 16>};
    Operations operations;
    for (Adder* add : adders) add(operations);

    const bool runs = has_device();
    int wrong = 0;
    for (const auto& operation : operations) {
        const bool is_wrong = runs && !operation->check();
        wrong += is_wrong;
        std::printf("%-36s %s%s\n", operation->name().c_str(), !runs ? "not run" : is_wrong ? "WRONG" : "right",
                    runs ? operation->result().c_str() : "");
    }
    if (runs) std::printf("%zu instances, %d wrong\n", operations.size(), wrong);
    else std::printf("%zu instances, none run: there is no GPU\n", operations.size());
    return wrong > 0;
}
