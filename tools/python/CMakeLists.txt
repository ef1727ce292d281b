# The package is put together in build/python, where the tests import it.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(python_module STABLE_ABI NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(python_module PRIVATE cityties_commands)
set(package ${PROJECT_BINARY_DIR}/python/cityties)
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cityties cityties/*.py)
foreach(source ${sources})
  configure_file(cityties/${source} ${package}/${source} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS python_module LIBRARY DESTINATION . COMPONENT runtime)
endif()
