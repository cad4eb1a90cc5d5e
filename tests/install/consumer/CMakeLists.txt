# A project that depends on widegrid: fetched from REPOSITORY if that is set, else installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(widegrid GIT_REPOSITORY "${REPOSITORY}" ${FETCH_OPTIONS})
  FetchContent_MakeAvailable(widegrid)
else()
  find_package(widegrid 0.1 REQUIRED COMPONENTS window)
endif()

add_executable(heat heat.cpp)
target_link_libraries(heat PRIVATE widegrid::widegrid widegrid::window)
