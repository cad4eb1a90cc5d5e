add_subdirectory(bench)

file(GLOB sources CONFIGURE_DEPENDS *.cpp algorithms/*.cpp sim/*.cpp)
add_executable(widegrid_cli ${sources})
set_target_properties(widegrid_cli PROPERTIES OUTPUT_NAME widegrid)
target_include_directories(widegrid_cli PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(widegrid_cli PRIVATE WIDEGRID_VERSION="${PROJECT_VERSION}")
target_link_libraries(widegrid_cli PRIVATE widegrid widegrid::window widegrid_bench CLI11::CLI11)
widegrid_warnings(widegrid_cli)
