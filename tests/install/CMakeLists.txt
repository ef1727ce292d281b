# An outside project, for scripts/check-installs.
cmake_minimum_required(VERSION 3.25)
project(job LANGUAGES CXX)

if(CITYTIES_URL)
  include(FetchContent)
  set(CITYTIES_BUILD_COMMAND ON)
  FetchContent_Declare(cityties GIT_REPOSITORY ${CITYTIES_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(cityties)
else()
  find_package(cityties 0.1 REQUIRED)
endif()

add_executable(job job.cpp)
target_link_libraries(job PRIVATE cityties::report)
