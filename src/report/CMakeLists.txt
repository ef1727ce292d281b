add_library(cityties_report STATIC
  assets.cpp
  communities_report.cpp
  comparison_report.cpp
  embed_report.cpp
  figure_data.cpp
  fit_report.cpp
  format.cpp
  locate_report.cpp
  page.cpp
  plots.cpp
  polycentricity_report.cpp
  sections.cpp
  simulation_report.cpp
  spread_report.cpp
  tie_sheets.cpp
  ties_report.cpp)
target_link_libraries(cityties_report
  PUBLIC cityties_io
  PRIVATE cityties_internal Arrow::arrow_shared fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(cityties_report PRIVATE -O1)

include(${PROJECT_SOURCE_DIR}/cmake/plotly.cmake)
set(assets ${CMAKE_CURRENT_SOURCE_DIR}/assets)
file(GLOB asset_files ${assets}/*)
set_source_files_properties(assets.cpp PROPERTIES
  COMPILE_DEFINITIONS "CITYTIES_PLOTLY_JS=\"${CITYTIES_PLOTLY_JS}\";CITYTIES_ASSETS=\"${assets}\""
  OBJECT_DEPENDS "${CITYTIES_PLOTLY_JS};${asset_files}")
