add_library(cityties_cpu OBJECT
  cpu/bootstrap.cpp
  cpu/counting.cpp
  cpu/dense_pair_sums.cpp
  cpu/distance_statistics.cpp
  cpu/group_values.cpp
  cpu/laplacian_factor.cpp
  cpu/majorizer.cpp
  cpu/mixture.cpp
  cpu/repulsion.cpp
  cpu/sparse_pair_sums.cpp
  cpu/lines.cpp
  cpu/far_walks.cpp
  cpu/near_walks.cpp
  cpu/pair_changes.cpp
  cpu/ranker.cpp
  cpu/rows.cpp
  cpu/sorting.cpp
  cpu/speed_model.cpp
  cpu/stored_times.cpp
  cpu/sweep.cpp
  cpu/walk.cpp)
target_link_libraries(cityties_cpu
  PRIVATE cityties_internal Eigen3::Eigen
  PUBLIC hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX)
# On x86, kernels are compiled for the baseline, AVX2 and AVX-512, and one is picked at run time.
target_compile_definitions(cityties_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

set(cuda_sources
  cuda/blas.cu
  cuda/bootstrap.cu
  cuda/counting.cu
  cuda/lines.cu
  cuda/majorizer.cu
  cuda/mixture.cu
  cuda/pair_changes.cu
  cuda/pair_sums.cu
  cuda/ranker.cu
  cuda/rows.cu
  cuda/runtime.cu
  cuda/segmented_sort.cu
  cuda/sorting.cu
  cuda/speed_model.cu
  cuda/sweep.cu
  cuda/walk.cu)
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CITYTIES_CUDA_SOURCES ${cuda_sources} PARENT_SCOPE)

add_library(cityties_no_gpu OBJECT EXCLUDE_FROM_ALL cuda/absent.cpp)
target_link_libraries(cityties_no_gpu PRIVATE cityties_internal)

if(CITYTIES_HAS_CUDA)
  add_library(cityties_cuda OBJECT ${cuda_sources})
  target_link_libraries(cityties_cuda PRIVATE cityties_internal PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_options(cityties_cuda PRIVATE --fmad=false)
  add_library(cityties_gpu ALIAS cityties_cuda)
else()
  add_library(cityties_gpu ALIAS cityties_no_gpu)
endif()
