add_library(cityties_report STATIC
  assets.cpp
  communities_report.cpp
  comparison_report.cpp
  embed_report.cpp
  figure_data.cpp
  fit_report.cpp
  folder_writer.cpp
  format.cpp
  locate_report.cpp
  page.cpp
  plots.cpp
  polycentricity_report.cpp
  report.cpp
  sections.cpp
  simulation_report.cpp
  spread_report.cpp
  summaries/communities.cpp
  summaries/embed.cpp
  summaries/fit.cpp
  summaries/locate.cpp
  summaries/parts.cpp
  summaries/polycentricity.cpp
  summaries/simulation.cpp
  summaries/spread.cpp
  summaries/study.cpp
  ties_report.cpp)
target_link_libraries(cityties_report
  PUBLIC cityties_analysis
  PRIVATE "$<BUILD_INTERFACE:cityties_internal;nlohmann_json::nlohmann_json>"
          Arrow::arrow_shared fmt::fmt)
target_compile_options(cityties_report PRIVATE -O1)
add_library(cityties::report ALIAS cityties_report)

include(${PROJECT_SOURCE_DIR}/cmake/plotly.cmake)
set(assets ${CMAKE_CURRENT_SOURCE_DIR}/assets)
file(GLOB asset_files ${assets}/*)
set_source_files_properties(assets.cpp PROPERTIES
  COMPILE_DEFINITIONS "CITYTIES_PLOTLY_JS=\"${CITYTIES_PLOTLY_JS}\";CITYTIES_ASSETS=\"${assets}\""
  OBJECT_DEPENDS "${CITYTIES_PLOTLY_JS};${asset_files}")
