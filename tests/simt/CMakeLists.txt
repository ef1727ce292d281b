add_library(simt OBJECT blas.cpp runtime.cpp threads.cpp)
target_include_directories(simt BEFORE PUBLIC include)
target_link_libraries(simt PUBLIC cityties_test_settings Boost::context ${CMAKE_DL_LIBS})

add_library(card_cases OBJECT card_test.cpp)
target_link_libraries(card_cases PUBLIC cityties_test_settings)

set_source_files_properties(${CITYTIES_CUDA_SOURCES} planted_bugs.cu PROPERTIES LANGUAGE CXX)

# The GPU tests on the kernels' own source, compiled for the emulator with the given options.
function(add_emulated_tests name filter)
  add_library(${name}_kernels OBJECT ${CITYTIES_CUDA_SOURCES})
  target_link_libraries(${name}_kernels PUBLIC simt)
  target_compile_options(${name}_kernels PUBLIC -Wno-unknown-pragmas -g1 ${ARGN})
  target_compile_definitions(${name}_kernels PRIVATE CITYTIES_CUBLAS_LIBRARY=nullptr)
  target_link_options(${name}_kernels PUBLIC -rdynamic ${ARGN})

  add_executable(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE
    engine_cases card_cases cityties_topics cityties_cpu ${name}_kernels simt)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1 --gtest_filter=${filter})
  # ThreadSanitizer cannot see OpenMP's own ordering, so the host side runs on one thread.
  set_property(TEST ${name} PROPERTY ENVIRONMENT CITYTIES_REQUIRE_GPU=1 OMP_THREAD_LIMIT=1)

  add_executable(${name}_bugs planted_bugs.cu)
  target_link_libraries(${name}_bugs PRIVATE ${name}_kernels simt)
  add_test(NAME ${name}_passes_sound_kernel COMMAND ${name}_bugs none)
endfunction()

function(expect_caught name message)
  foreach(bug ${ARGN})
    add_test(NAME ${name}_catches_${bug} COMMAND ${name}_bugs ${bug})
    set_property(TEST ${name}_catches_${bug} PROPERTY PASS_REGULAR_EXPRESSION ${message})
  endforeach()
endfunction()

# Blocks have their real size under AddressSanitizer. ThreadSanitizer follows about 255 fibers, so
# it gets waves of 3 blocks of 64.
add_emulated_tests(emulated_asan "*/gpu:EmulatedCard.*"
  -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
add_emulated_tests(emulated_tsan "*/gpu:-*Long*"
  -O1 -fsanitize=thread -DCITYTIES_MAX_BLOCK_THREADS=64)

expect_caught(emulated_asan "heap-buffer-overflow" global-overrun shared-overrun)
expect_caught(emulated_asan "divergent barrier" early-exit)
expect_caught(emulated_asan "wrong sum" uninitialised-shared missing-wait)
expect_caught(emulated_tsan "data race" missing-barrier race-in-block race-between-blocks)
