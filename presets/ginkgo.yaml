description: Ginkgo
detect: [include/ginkgo/ginkgo.hpp]
switches:
  precisionFlags: {f16: GINKGO_ENABLE_HALF, bf16: GINKGO_ENABLE_BFLOAT16}
