#pragma once

#include "tilekit/gemm.hpp"

namespace tilekit {

template <class Value, Layout A, Layout B>
using gemm_tiles = std::tuple<
    //                block M, N, K   thread M, N   vector
    // generic instance
    Gemm<Value, A, B,  16,  16,  4,   1, 1,   1>,
    Gemm<Value, A, B,  32,  32,  4,   2, 2,   2>,
    Gemm<Value, A, B,  64,  32,  4,   4, 2,   4>,
    Gemm<Value, A, B,  64,  64,  4,   4, 4,   4>
#ifndef TILEKIT_SMALL_TILES_ONLY
  , Gemm<Value, A, B, 128,  64,  4,   8, 4,   4>
#endif
    >;

template <Layout A, Layout B>
using gemm_deep_tiles = std::tuple<
    Gemm<BF16, A, B,  16,  16,  8,   1, 1,   1>,
    Gemm<BF16, A, B,  64,  64,  8,   4, 4,   8>,
    Gemm<BF16, A, B, 128, 128,  8,   8, 8,   4>>;

} // namespace tilekit
