# What the layers need when they are built for a browser. Programs that link them inherit these settings.
option(WIDEGRID_JSPI "Wait through JSPI, which is smaller and faster than Asyncify but needs a recent browser" OFF)

find_path(Fmt_INCLUDE_DIR fmt/format-inl.h NO_CMAKE_FIND_ROOT_PATH)
find_path(Json_INCLUDE_DIR nlohmann/json.hpp NO_CMAKE_FIND_ROOT_PATH)
if(NOT Fmt_INCLUDE_DIR OR NOT Json_INCLUDE_DIR)
  message(FATAL_ERROR "widegrid cannot find the headers of fmt and nlohmann_json. Add the folder that has them "
    "to CMAKE_PREFIX_PATH. See docs/install.md.")
endif()

add_library(widegrid_emscripten STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt.cpp")
target_compile_features(widegrid_emscripten PUBLIC cxx_std_23)
target_include_directories(widegrid_emscripten PUBLIC "${PROJECT_SOURCE_DIR}/src/gpu/browser/include")
target_include_directories(widegrid_emscripten SYSTEM PUBLIC "${Fmt_INCLUDE_DIR}" "${Json_INCLUDE_DIR}")
target_compile_definitions(widegrid_emscripten PUBLIC FMT_USE_LOCALE=0 FMT_OPTIMIZE_SIZE=1)
target_link_options(widegrid_emscripten INTERFACE
  -lembind -sUSE_WEBGPU -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -Wno-version-check "-sEXPORTED_RUNTIME_METHODS=WebGPU")
if(WIDEGRID_JSPI)
  target_compile_options(widegrid_emscripten PUBLIC -fwasm-exceptions)
  target_link_options(widegrid_emscripten INTERFACE -fwasm-exceptions -sJSPI -Wno-experimental)
else()
  # Asyncify cannot suspend inside WebAssembly's own exception handlers.
  target_compile_options(widegrid_emscripten PUBLIC -fexceptions)
  target_link_options(widegrid_emscripten INTERFACE -fexceptions -sASYNCIFY -sASYNCIFY_STACK_SIZE=1MB)
endif()

set(layout_uses widegrid_emscripten)
