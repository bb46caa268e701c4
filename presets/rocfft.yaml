description: AMD rocFFT
detect: [library/src/device/kernel-generator.py]
switches:
  arch: [GPU_TARGETS, AMDGPU_TARGETS]
