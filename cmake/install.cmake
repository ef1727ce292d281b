# The libraries, their headers, and what find_package(cityties) reads.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cityties)

set(libraries engine io analysis)
if(CITYTIES_BUILD_COMMAND)
  list(APPEND libraries report)
endif()
foreach(library ${libraries})
  set_property(TARGET cityties_${library} PROPERTY EXPORT_NAME ${library})
endforeach()
list(TRANSFORM libraries PREPEND cityties_)
install(TARGETS ${libraries} EXPORT citytiesTargets
  COMPONENT development INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cityties TYPE INCLUDE COMPONENT development)
install(EXPORT citytiesTargets NAMESPACE cityties:: DESTINATION ${package_folder} COMPONENT development)

configure_file(cmake/citytiesConfig.cmake.in citytiesConfig.cmake @ONLY)
write_basic_package_version_file(citytiesConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/citytiesConfig.cmake ${PROJECT_BINARY_DIR}/citytiesConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT development)
