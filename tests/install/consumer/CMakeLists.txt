# A project that depends on an installed widegrid.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(widegrid 0.1 REQUIRED COMPONENTS window)

add_executable(heat heat.cpp)
target_link_libraries(heat PRIVATE widegrid::widegrid widegrid::window)
