# The libraries, their headers, and what find_package(cityties) reads.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cityties)

set_property(TARGET cityties_engine PROPERTY EXPORT_NAME engine)
set_property(TARGET cityties_io PROPERTY EXPORT_NAME io)
install(TARGETS cityties_engine cityties_io EXPORT citytiesTargets
  COMPONENT development INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cityties TYPE INCLUDE COMPONENT development)
install(EXPORT citytiesTargets NAMESPACE cityties:: DESTINATION ${package_folder} COMPONENT development)

configure_file(cmake/citytiesConfig.cmake.in citytiesConfig.cmake @ONLY)
write_basic_package_version_file(citytiesConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/citytiesConfig.cmake ${PROJECT_BINARY_DIR}/citytiesConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT development)
