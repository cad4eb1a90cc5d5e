add_executable(sweep_calls calls.cpp)
target_link_libraries(sweep_calls PRIVATE widegrid::widegrid)
widegrid_warnings(sweep_calls)
