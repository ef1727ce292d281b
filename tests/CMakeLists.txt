find_package(GTest CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

add_library(cityties_test_settings INTERFACE)
target_include_directories(cityties_test_settings INTERFACE .)
target_link_libraries(cityties_test_settings INTERFACE
  cityties_internal GTest::gtest_main Boost::headers hwy::hwy fmt::fmt)

# Compiled once, then linked with each GPU backend: the real one, the emulated ones, and none.
add_library(engine_cases OBJECT
  communities/communities_test.cpp
  core/allocation_test.cpp
  core/duration_test.cpp
  fit/fit_test.cpp
  geometry/places_test.cpp
  geometry/polygons_test.cpp
  graph/graph_test.cpp
  locate/locate_test.cpp
  manifold/manifold_test.cpp
  polycentricity/polycentricity_test.cpp
  reference/smacof.cpp
  reference/ties.cpp
  reference/ties_test.cpp
  reference/travel.cpp
  runtime/device_test.cpp
  runtime/pass_test.cpp
  scenario/compare_test.cpp
  smacof/smacof_test.cpp
  spread/spread_test.cpp
  statistics/averages_test.cpp
  support/cities.cpp
  support/expect.cpp
  surrogate/simulate_test.cpp
  ties/count_test.cpp
  ties/matrix_test.cpp
  ties/properties_test.cpp
  ties/samples_test.cpp
  ties/tie_probability_test.cpp
  travel/lines/lines_test.cpp
  travel/network/network_test.cpp
  travel/row_source_test.cpp
  travel/speed/residents_test.cpp
  travel/speed/speed_model_test.cpp
  travel/stored/stored_times_test.cpp)
target_link_libraries(engine_cases PUBLIC cityties_test_settings)
target_compile_options(engine_cases PRIVATE -O1)

add_executable(engine_tests)
target_link_libraries(engine_tests PRIVATE engine_cases cityties_engine)
add_test(NAME engine COMMAND engine_tests --gtest_brief=1)

add_executable(no_gpu_tests)
target_link_libraries(no_gpu_tests PRIVATE engine_cases cityties_topics cityties_cpu cityties_no_gpu)
add_test(NAME engine_without_cuda COMMAND no_gpu_tests --gtest_brief=1 --gtest_filter=StoredMatrix.*)

add_subdirectory(simt)

add_executable(analysis_tests analysis/city_test.cpp report/report_test.cpp)
target_link_libraries(analysis_tests PRIVATE cityties_test_settings cityties::report)
target_compile_options(analysis_tests PRIVATE -O1)
add_test(NAME analysis COMMAND analysis_tests --gtest_brief=1)

include(manual_examples.cmake)

add_executable(install_job install/job.cpp)
target_link_libraries(install_job PRIVATE cityties::report)
add_test(NAME outside_program COMMAND install_job)

# fuzzer.cpp is linked here only so that it is always compiled and linted.
add_executable(parser_tests fuzz/fuzzer.cpp fuzz/parsers.cpp fuzz/parsers_test.cpp)
target_link_libraries(parser_tests PRIVATE cityties_test_settings cityties::io)
add_test(NAME parsers COMMAND parser_tests --gtest_brief=1)
