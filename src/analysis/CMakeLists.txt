add_library(cityties_analysis STATIC
  city.cpp
  communities.cpp
  community_tables.cpp
  compare.cpp
  demo.cpp
  demo_city.cpp
  embed.cpp
  embed_tables.cpp
  fit.cpp
  locate.cpp
  matrix.cpp
  polycentricity.cpp
  polycentricity_tables.cpp
  scenario.cpp
  simulate.cpp
  simulation_tables.cpp
  spread.cpp
  study.cpp
  study_steps.cpp
  tie_tables.cpp
  ties.cpp)
target_link_libraries(cityties_analysis
  PUBLIC cityties_io
  PRIVATE $<BUILD_INTERFACE:cityties_internal> fmt::fmt)
# The loops over zones here are short beside a count, and take long to optimise further.
target_compile_options(cityties_analysis PRIVATE -O1)
add_library(cityties::analysis ALIAS cityties_analysis)
