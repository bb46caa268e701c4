description: AMD Composable Kernel
detect: [include/ck/ck.hpp]
registrars: [add_device_operation_instances]
listTypes: [std::tuple, ck::type_list]
generic:
  widths: ScalarPerVector|VectorSize
  # These widths are on the LDS side, and put no limit on the problem.
  ignoredWidths: BlockTransferDstScalarPerVector|DstScalarPerVector_[AB]?K1
switches:
  arch: [GPU_ARCHS, GPU_TARGETS]
  precisionList:
    variable: DTYPES
    names: {f8: fp8, bf8: bf8, i8: int8, f16: fp16, bf16: bf16, tf32: tf32, f32: fp32, f64: fp64}
