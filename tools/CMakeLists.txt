find_package(CLI11 CONFIG REQUIRED)

# The commands, which the program and the Python module both run.
add_library(cityties_commands STATIC
  cli/arguments.cpp
  cli/city.cpp
  cli/city_options.cpp
  cli/cli11.cpp
  cli/communities_command.cpp
  cli/compare_command.cpp
  cli/demo_city.cpp
  cli/demo_command.cpp
  cli/embed_command.cpp
  cli/fit_command.cpp
  cli/locate_command.cpp
  cli/matrix_command.cpp
  cli/network_options.cpp
  cli/polycentricity_command.cpp
  cli/progress.cpp
  cli/run.cpp
  cli/simulate_command.cpp
  cli/spread_command.cpp
  cli/study.cpp
  cli/tie_options.cpp
  cli/ties_command.cpp)
target_include_directories(cityties_commands PUBLIC .)
target_link_libraries(cityties_commands
  PUBLIC cityties_internal cityties_report fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11)
target_compile_definitions(cityties_commands PRIVATE CLI11_COMPILE)
# Nothing here is hot, and CLI11 and the JSON library take long to optimise.
target_compile_options(cityties_commands PRIVATE -O1)

add_executable(command cli/cluster.cpp cli/main.cpp)
set_target_properties(command PROPERTIES OUTPUT_NAME cityties)
target_link_libraries(command PRIVATE cityties_commands ${CMAKE_DL_LIBS})
install(TARGETS command COMPONENT runtime)

if(CITYTIES_BUILD_PYTHON)
  add_subdirectory(python)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_library(cityties_mpi MODULE mpi/cluster.cpp)
  target_link_libraries(cityties_mpi PRIVATE cityties_internal MPI::MPI_CXX)
  add_dependencies(command cityties_mpi)
  install(TARGETS cityties_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime)
else()
  message(STATUS "cityties: building without MPI")
endif()

if(CITYTIES_BUILD_TESTS)
  add_executable(gpu_bench gpu_check/gpu_bench.cpp)
  target_link_libraries(gpu_bench PRIVATE cityties_internal cityties_engine fmt::fmt OpenMP::OpenMP_CXX)
endif()
