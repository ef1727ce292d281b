# add_plugin(NAME FOR target HEADER header.h SOURCES ...) builds libcityties_NAME.so against libNAME, if
# that is installed; see src/core/plugin.hpp. The libraries are linked plainly, as some of their own
# CMake packages name paths that do not exist.
function(add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "FOR;HEADER" SOURCES)
  find_path(${name}_INCLUDE_DIR ${plugin_HEADER} PATH_SUFFIXES ${name} ${name}/serial)
  find_library(${name}_LIBRARY NAMES ${name} ${name}_serial)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(STATUS "cityties: building without ${name}")
    return()
  endif()
  add_library(cityties_${name} MODULE ${plugin_SOURCES})
  target_include_directories(cityties_${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
  target_link_libraries(cityties_${name} PRIVATE cityties_internal fmt::fmt ${${name}_LIBRARY} ${CMAKE_DL_LIBS})
  target_link_options(cityties_${name} PRIVATE LINKER:--no-undefined)
  add_dependencies(${plugin_FOR} cityties_${name})
  install(TARGETS cityties_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime)
endfunction()
