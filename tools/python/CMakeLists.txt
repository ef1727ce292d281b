# The package is put together in build/python, where the tests import it.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(python_module STABLE_ABI NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(python_module PRIVATE cityties_commands OpenMP::OpenMP_CXX)
target_include_directories(python_module PRIVATE ..)
set(package ${PROJECT_BINARY_DIR}/python/cityties)
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cityties cityties/*.py)
foreach(source ${sources})
  configure_file(cityties/${source} ${package}/${source} COPYONLY)
endforeach()

# The functions' signatures and the help for their keywords are written from the table of options.
add_executable(describe_options describe_options.cpp)
target_include_directories(describe_options PRIVATE ..)
target_link_libraries(describe_options PRIVATE cityties_commands)
target_compile_options(describe_options PRIVATE -O1)
add_custom_command(OUTPUT ${package}/_api.py
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_api.py
          $<TARGET_FILE:describe_options> ${package}/_api.py
  DEPENDS describe_options write_api.py)
add_custom_target(python_api DEPENDS ${package}/_api.py)
add_dependencies(python_module python_api)

if(SKBUILD)
  install(FILES ${package}/_api.py DESTINATION . COMPONENT runtime)
  install(TARGETS python_module LIBRARY DESTINATION . COMPONENT runtime)
endif()
