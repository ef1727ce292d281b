# The options and runs that the command and the Python module share.
add_library(cityties_commands STATIC
  city_options.cpp
  job.cpp
  network_commands.cpp
  option_list.cpp
  progress.cpp
  run.cpp
  settings.cpp
  shared_options.cpp
  tie_commands.cpp)
target_link_libraries(cityties_commands
  PUBLIC cityties_internal cityties_report fmt::fmt nlohmann_json::nlohmann_json)
# Nothing here is hot, and the JSON library takes long to optimise.
target_compile_options(cityties_commands PRIVATE -O1)
