# Enables CUDA where nvcc is found, and sets CITYTIES_HAS_CUDA.

set(CITYTIES_HAS_CUDA OFF)
if(CITYTIES_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(CITYTIES_CUDA AND CMAKE_CUDA_COMPILER)
  # Machine code for one card of a generation runs on its later ones; newer cards compile the PTX.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80 90-real 100-real 120-real)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  # The static runtime lets the program start where there is no driver.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(CITYTIES_HAS_CUDA ON)
else()
  message(STATUS "cityties: building without CUDA")
endif()
