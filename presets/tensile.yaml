description: AMD Tensile, and libraries that hold its logic files
detect: [Tensile/TensileCreateLibrary.py, library/src/blas3/Tensile/Logic]
switches:
  arch: [Tensile_ARCHITECTURE, GPU_TARGETS, AMDGPU_TARGETS]
