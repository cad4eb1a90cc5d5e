# What goes into the wheel beside the Python sources: the module, the command, and the libraries they load.
install(FILES "${PROJECT_SOURCE_DIR}/python/_widegrid_command.py" DESTINATION .)
install(FILES "${PROJECT_BINARY_DIR}/python/widegrid/_core.pyi" DESTINATION widegrid)

if(NOT LINUX)
  # Such a wheel runs only on the machine that built it.
  set_target_properties(_core widegrid_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH TRUE)
  install(TARGETS _core DESTINATION widegrid)
  install(TARGETS widegrid_cli DESTINATION widegrid/bin)
  return()
endif()

find_file(WIDEGRID_CLI11_HEADER CLI/CLI.hpp REQUIRED)
find_file(WIDEGRID_JSON_HEADER nlohmann/json.hpp REQUIRED)
string(CONFIGURE [[
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    "@Python_EXECUTABLE@" "@PROJECT_SOURCE_DIR@/tools/carry_libraries.py" "${CMAKE_INSTALL_PREFIX}/widegrid"
    --place "$<TARGET_FILE:_core>" . --place "$<TARGET_FILE:widegrid_cli>" bin
    --strip "@CMAKE_STRIP@" --patchelf "@WIDEGRID_PATCHELF@"
    --compiled-in "@WIDEGRID_CLI11_HEADER@" "@WIDEGRID_JSON_HEADER@" "@WgpuNative_INCLUDE_DIR@/webgpu.h"
                  "@nanobind_DIR@/../include/nanobind/nanobind.h")
]] carry @ONLY)
install(CODE "${carry}")
