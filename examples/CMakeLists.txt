add_executable(example_interop interop.cpp)
target_link_libraries(example_interop PRIVATE widegrid::widegrid)
widegrid_warnings(example_interop)
add_test(NAME example_interop COMMAND example_interop)
