# tilekit: a small library of tiled kernels, laid out as template-heavy GPU libraries are.
cmake_minimum_required(VERSION 3.20)

set(TILEKIT_BACKEND "" CACHE STRING "cuda, hip or cpu; by default the first whose compiler is installed")
find_program(TILEKIT_NVCC nvcc)
find_program(TILEKIT_HIPCC hipcc)
if(NOT TILEKIT_BACKEND)
  if(TILEKIT_NVCC)
    set(TILEKIT_BACKEND cuda)
  elseif(TILEKIT_HIPCC)
    set(TILEKIT_BACKEND hip)
  else()
    set(TILEKIT_BACKEND cpu)
  endif()
endif()

if(TILEKIT_BACKEND STREQUAL "cuda")
  set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "")
elseif(TILEKIT_BACKEND STREQUAL "hip")
  set(GPU_TARGETS gfx90a CACHE STRING "AMD architectures")
  set(CMAKE_CXX_COMPILER "${TILEKIT_HIPCC}")
  # Where nvcc is installed too, hipcc would hand the work to it.
  set(ENV{HIP_PLATFORM} amd)
  set(CMAKE_CXX_COMPILER_LAUNCHER env HIP_PLATFORM=amd ${CMAKE_CXX_COMPILER_LAUNCHER})
  set(CMAKE_CXX_LINKER_LAUNCHER env HIP_PLATFORM=amd)
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(tilekit LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
include(cmake/splitting.cmake)
include(cmake/stencils.cmake)

set(sources
  src/gemm/gemm_f32_row.cpp
  src/gemm/gemm_f32_column.cpp
  src/gemm/gemm_f64_row.cpp
  src/gemm/gemm_f64_column.cpp
  src/gemm/gemm_bf16.cpp
  src/reduce/reduce_f32.cpp
  src/reduce/reduce_f64.cpp
  src/reduce/reduce_i8.cpp)
generate_sharded_instantiations(
  INSTANCES_NAME transpose_instances
  TEMPLATE_FILE src/transpose/transpose_instance.in
  NUM_SHARDS 3
  SRC_LIST sources
  OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)
split_at_markers(src/scale/scale.instantiate.cpp sources)
generate_stencils(sources)

add_library(tilekit STATIC ${sources})
target_include_directories(tilekit PUBLIC include)
add_executable(tilekit-check app/check.cpp)
target_link_libraries(tilekit-check PRIVATE tilekit)
add_executable(tilekit-lookup app/lookup.cpp)
target_link_libraries(tilekit-lookup PRIVATE tilekit)

if(TILEKIT_BACKEND STREQUAL "cuda")
  enable_language(CUDA)
  set_source_files_properties(${sources} app/check.cpp app/lookup.cpp PROPERTIES LANGUAGE CUDA)
  set_target_properties(tilekit tilekit-check tilekit-lookup PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static)
elseif(TILEKIT_BACKEND STREQUAL "hip")
  list(TRANSFORM GPU_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE offload)
  target_compile_options(tilekit PUBLIC ${offload})
  target_link_options(tilekit PUBLIC ${offload})
endif()
