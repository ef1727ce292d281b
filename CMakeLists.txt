cmake_minimum_required(VERSION 3.25)
project(cityties VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Expected face-to-face ties of every resident of a city")

option(CITYTIES_CUDA "Build the GPU kernels if nvcc is found" ON)
option(CITYTIES_BUILD_COMMAND "Build the reports and the command" ${PROJECT_IS_TOP_LEVEL})
option(CITYTIES_BUILD_PYTHON "Build the Python module as well" OFF)
option(CITYTIES_BUILD_TESTS "Build the tests and the benchmarks' helpers" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
# Installed programs find our plug-ins beside them, and other libraries where the build did.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(utf8proc CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
include(cmake/cuda.cmake)

# What every file of ours is compiled with. Contraction is off so that CPU and GPU round alike.
add_library(cityties_internal INTERFACE)
target_include_directories(cityties_internal INTERFACE include src kernels)
target_compile_options(cityties_internal INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -ffp-contract=off -fno-math-errno
                            -fno-trapping-math -fno-semantic-interposition>
  $<$<CONFIG:>:-O3>)

add_subdirectory(kernels)
add_subdirectory(src)
add_subdirectory(src/analysis)
if(CITYTIES_BUILD_COMMAND)
  add_subdirectory(src/report)
  add_subdirectory(src/commands)
  add_subdirectory(tools)
endif()
include(cmake/install.cmake)
if(CITYTIES_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
