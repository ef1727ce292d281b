add_library(cityties_topics OBJECT
  communities/communities.cpp
  communities/modularity.cpp
  communities/spectral.cpp
  communities/virtual_cities.cpp
  core/algebra.cpp
  core/allocation.cpp
  core/doubts.cpp
  core/duration.cpp
  core/fingerprint.cpp
  core/option_mentions.cpp
  core/plugin.cpp
  core/resources.cpp
  core/spilling_memory.cpp
  fit/fit.cpp
  fit/identification.cpp
  fit/intervals.cpp
  fit/regression.cpp
  geometry/places.cpp
  geometry/points.cpp
  geometry/polygons.cpp
  geometry/voronoi.cpp
  graph/components.cpp
  graph/graph.cpp
  graph/hierarchy.cpp
  graph/triangles.cpp
  locate/cartogram.cpp
  locate/cover.cpp
  locate/layout.cpp
  locate/timed_search.cpp
  locate/tsne.cpp
  locate/uniformity.cpp
  manifold/boundary.cpp
  manifold/dichotomy.cpp
  manifold/flow_network.cpp
  manifold/manifold.cpp
  manifold/quality.cpp
  manifold/trusted_pairs.cpp
  polycentricity/mixtures.cpp
  polycentricity/polycentricity.cpp
  runtime/checkpoint.cpp
  runtime/device.cpp
  runtime/pass.cpp
  scenario/compare.cpp
  scenario/pair_changes.cpp
  smacof/descent.cpp
  smacof/matrix.cpp
  smacof/scaling.cpp
  smacof/smacof.cpp
  spread/isotropy.cpp
  spread/spread.cpp
  statistics/inference.cpp
  surrogate/layout.cpp
  surrogate/simulate.cpp
  surrogate/validate.cpp
  ties/access.cpp
  ties/arrangement.cpp
  ties/backend.cpp
  ties/count.cpp
  ties/matrix.cpp
  ties/plan.cpp
  ties/population_roles.cpp
  ties/samples.cpp
  ties/tally.cpp
  travel/lines/lines.cpp
  travel/lines/station_access.cpp
  travel/network/network.cpp
  travel/network/sweep.cpp
  travel/row_source.cpp
  travel/selection.cpp
  travel/single_rows.cpp
  travel/source.cpp
  travel/speed/residents.cpp
  travel/speed/speed_model.cpp
  travel/stored/pair_row.cpp
  travel/stored/pair_table.cpp
  travel/stored/stored_matrix.cpp
  travel/stored/time_statistics.cpp
  travel/time_scale.cpp)
target_link_libraries(cityties_topics
  PRIVATE cityties_internal Boost::headers Eigen3::Eigen hwy::hwy_contrib
  PUBLIC fmt::fmt OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_link_options(cityties_topics
  INTERFACE $<BUILD_INTERFACE:LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}>)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(cityties_topics SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_property(SOURCE core/resources.cpp
  PROPERTY COMPILE_DEFINITIONS CITYTIES_VERSION="${PROJECT_VERSION}")

# The engine links no file-format library.
add_library(cityties_engine STATIC)
target_link_libraries(cityties_engine PRIVATE
  "$<BUILD_INTERFACE:cityties_topics;cityties_cpu;cityties_gpu>"
  fmt::fmt hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
if(CITYTIES_HAS_CUDA)
  target_link_libraries(cityties_engine PRIVATE CUDA::cudart_static)
endif()
target_link_options(cityties_engine
  INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>)
target_include_directories(cityties_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(cityties_engine PUBLIC cxx_std_20)
add_library(cityties::engine ALIAS cityties_engine)

include(${PROJECT_SOURCE_DIR}/cmake/plugins.cmake)
add_plugin(highs FOR cityties_engine HEADER interfaces/highs_c_api.h SOURCES locate/highs_plugin.cpp)
add_plugin(igraph FOR cityties_engine HEADER igraph.h SOURCES communities/igraph_plugin.cpp)

add_library(cityties_io STATIC
  io/formats/arrow_batch.cpp
  io/formats/arrow_table.cpp
  io/formats/csv_batch.cpp
  io/formats/csv_layout.cpp
  io/formats/csv_table.cpp
  io/formats/foreign_formats.cpp
  io/formats/gis_table.cpp
  io/formats/id_index.cpp
  io/formats/memory_table.cpp
  io/formats/npy.cpp
  io/formats/numbers.cpp
  io/formats/parquet_table.cpp
  io/formats/source.cpp
  io/formats/table.cpp
  io/formats/table_folder.cpp
  io/formats/text_blocks.cpp
  io/formats/text_rows.cpp
  io/formats/unicode.cpp
  io/formats/workbook_table.cpp
  io/output/csv_writer.cpp
  io/output/data_table.cpp
  io/output/geojson_writer.cpp
  io/output/npy_writer.cpp
  io/output/output_folder.cpp
  io/output/parquet_writer.cpp
  io/output/result_folder.cpp
  io/readers/amount_checks.cpp
  io/readers/calendar.cpp
  io/readers/changed_times.cpp
  io/readers/column_names.cpp
  io/readers/columns.cpp
  io/readers/cut_off_times.cpp
  io/readers/fit_files.cpp
  io/readers/flow_files.cpp
  io/readers/id_checks.cpp
  io/readers/id_columns.cpp
  io/readers/joined_zones.cpp
  io/readers/journey_files.cpp
  io/readers/lines.cpp
  io/readers/link_directions.cpp
  io/readers/links.cpp
  io/readers/long_table.cpp
  io/readers/matrix_checks.cpp
  io/readers/network.cpp
  io/readers/network_checks.cpp
  io/readers/node_pairs.cpp
  io/readers/omx.cpp
  io/readers/pair_files.cpp
  io/readers/place_checks.cpp
  io/readers/places.cpp
  io/readers/records.cpp
  io/readers/roles.cpp
  io/readers/router_json.cpp
  io/readers/row_order.cpp
  io/readers/social_files.cpp
  io/readers/square_table.cpp
  io/readers/time_units.cpp
  io/readers/times.cpp
  io/readers/zones.cpp)
target_link_libraries(cityties_io
  PUBLIC cityties_engine
  PRIVATE "$<BUILD_INTERFACE:cityties_internal;Boost::headers;nlohmann_json::nlohmann_json>"
          Arrow::arrow_shared Parquet::parquet_shared fmt::fmt OpenMP::OpenMP_CXX utf8proc::utf8proc)
add_library(cityties::io ALIAS cityties_io)

add_plugin(hdf5 FOR cityties_io HEADER hdf5.h SOURCES io/formats/hdf5_plugin.cpp)
add_plugin(gdal FOR cityties_io HEADER gdal_priv.h
  SOURCES geometry/polygons.cpp
          io/formats/gdal/features.cpp
          io/formats/gdal/geopackage.cpp
          io/formats/gdal/plugin.cpp
          io/formats/gdal/projection.cpp
          io/formats/gdal/raster.cpp
          io/formats/gdal/session.cpp
          io/formats/gdal/workbook.cpp)
if(TARGET cityties_gdal)
  target_link_libraries(cityties_gdal PRIVATE Boost::headers)
endif()
