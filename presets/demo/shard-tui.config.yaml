version: 1
switches:
  arch: [GPU_TARGETS]
