add_library(cityties_topics OBJECT
  communities/communities.cpp
  communities/modularity.cpp
  communities/virtual_cities.cpp
  core/algebra.cpp
  core/device.cpp
  core/duration.cpp
  core/fingerprint.cpp
  core/plugin.cpp
  core/resources.cpp
  fit/fit.cpp
  fit/intervals.cpp
  fit/regression.cpp
  fit/statistics.cpp
  locate/cartogram.cpp
  locate/cover.cpp
  locate/layout.cpp
  locate/tsne.cpp
  locate/uniformity.cpp
  manifold/boundary.cpp
  manifold/dichotomy.cpp
  manifold/flow_network.cpp
  manifold/manifold.cpp
  manifold/quality.cpp
  manifold/triangles.cpp
  manifold/trusted_pairs.cpp
  manifold/voronoi.cpp
  paths/components.cpp
  paths/graph.cpp
  paths/hierarchy.cpp
  paths/sweep.cpp
  polycentricity/mixtures.cpp
  polycentricity/polycentricity.cpp
  scenario/compare.cpp
  scenario/pair_changes.cpp
  smacof/descent.cpp
  smacof/matrix.cpp
  smacof/scaling.cpp
  smacof/smacof.cpp
  spread/isotropy.cpp
  spread/spread.cpp
  surrogate/layout.cpp
  surrogate/simulate.cpp
  surrogate/validate.cpp
  ties/access.cpp
  ties/arrangement.cpp
  ties/backend.cpp
  ties/checkpoint.cpp
  ties/count.cpp
  ties/crowd.cpp
  ties/matrix.cpp
  ties/pass.cpp
  ties/plan.cpp
  ties/samples.cpp
  ties/tally.cpp
  travel/geometry.cpp
  travel/lines.cpp
  travel/network.cpp
  travel/pair_row.cpp
  travel/pair_table.cpp
  travel/points.cpp
  travel/residents.cpp
  travel/selection.cpp
  travel/source.cpp
  travel/speed_model.cpp
  travel/stored_matrix.cpp
  travel/survey.cpp
  travel/time_scale.cpp)
target_link_libraries(cityties_topics
  PRIVATE cityties_internal Boost::headers Eigen3::Eigen
  PUBLIC fmt::fmt OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_link_options(cityties_topics
  INTERFACE $<BUILD_INTERFACE:LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}>)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(cityties_topics SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_property(SOURCE core/resources.cpp
  PROPERTY COMPILE_DEFINITIONS CITYTIES_VERSION="${PROJECT_VERSION}")

# The engine links no file-format library.
add_library(cityties_engine STATIC)
target_link_libraries(cityties_engine PRIVATE cityties_topics cityties_cpu cityties_gpu)
target_include_directories(cityties_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(cityties_engine PUBLIC cxx_std_20)
add_library(cityties::engine ALIAS cityties_engine)

include(${PROJECT_SOURCE_DIR}/cmake/plugins.cmake)
add_plugin(highs HEADER interfaces/highs_c_api.h SOURCES locate/highs_plugin.cpp)
add_plugin(igraph HEADER igraph.h SOURCES communities/igraph_plugin.cpp)

add_library(cityties_io STATIC
  io/arrow_batch.cpp
  io/calendar.cpp
  io/columns.cpp
  io/csv_batch.cpp
  io/csv_layout.cpp
  io/csv_table.cpp
  io/csv_writer.cpp
  io/fit_files.cpp
  io/flow_files.cpp
  io/geojson.cpp
  io/id_index.cpp
  io/joined_zones.cpp
  io/journey_files.cpp
  io/lines.cpp
  io/long_table.cpp
  io/memory_table.cpp
  io/network.cpp
  io/node_pairs.cpp
  io/npy.cpp
  io/numbers.cpp
  io/output.cpp
  io/parquet_table.cpp
  io/places.cpp
  io/records.cpp
  io/sheet.cpp
  io/social_files.cpp
  io/square_table.cpp
  io/table.cpp
  io/text_blocks.cpp
  io/times.cpp
  io/unicode.cpp
  io/zones.cpp)
target_link_libraries(cityties_io
  PUBLIC cityties_engine
  PRIVATE cityties_internal Arrow::arrow_shared Parquet::parquet_shared Boost::headers fmt::fmt
          nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX utf8proc::utf8proc)
add_library(cityties::io ALIAS cityties_io)

add_library(cityties_report STATIC
  report/assets.cpp
  report/communities_report.cpp
  report/comparison_report.cpp
  report/embed_report.cpp
  report/figure_data.cpp
  report/fit_report.cpp
  report/format.cpp
  report/locate_report.cpp
  report/page.cpp
  report/plots.cpp
  report/polycentricity_report.cpp
  report/sections.cpp
  report/simulation_report.cpp
  report/spread_report.cpp
  report/tie_sheets.cpp
  report/ties_report.cpp)
target_link_libraries(cityties_report
  PUBLIC cityties_io
  PRIVATE cityties_internal Arrow::arrow_shared fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(cityties_report PRIVATE -O1)

include(${PROJECT_SOURCE_DIR}/cmake/plotly.cmake)
set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
file(GLOB asset_files ${assets}/*)
set_source_files_properties(report/assets.cpp PROPERTIES
  COMPILE_DEFINITIONS "CITYTIES_PLOTLY_JS=\"${CITYTIES_PLOTLY_JS}\";CITYTIES_ASSETS=\"${assets}\""
  OBJECT_DEPENDS "${CITYTIES_PLOTLY_JS};${asset_files}")
