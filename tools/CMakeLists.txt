add_executable(command
  cli/arguments.cpp
  cli/city.cpp
  cli/city_options.cpp
  cli/cluster.cpp
  cli/compare_command.cpp
  cli/demo_city.cpp
  cli/demo_command.cpp
  cli/fit_command.cpp
  cli/main.cpp
  cli/matrix_command.cpp
  cli/progress.cpp
  cli/run.cpp
  cli/simulate_command.cpp
  cli/study.cpp
  cli/ties_command.cpp)
set_target_properties(command PROPERTIES OUTPUT_NAME cityties)
target_include_directories(command PRIVATE .)
target_link_libraries(command PRIVATE
  cityties_internal cityties_report CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# Nothing here is hot, and CLI11 and the JSON library take long to optimise.
target_compile_options(command PRIVATE -O1)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_library(cityties_mpi MODULE mpi/cluster.cpp)
  target_link_libraries(cityties_mpi PRIVATE cityties_internal MPI::MPI_CXX)
  add_dependencies(command cityties_mpi)
else()
  message(STATUS "cityties: building without MPI")
endif()

if(CITYTIES_BUILD_TESTS)
  add_executable(gpu_bench gpu_check/gpu_bench.cpp)
  target_link_libraries(gpu_bench PRIVATE cityties_internal cityties_engine fmt::fmt OpenMP::OpenMP_CXX)
endif()
