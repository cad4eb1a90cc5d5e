# Turns on the project's warnings for one target.
function(widegrid_warnings target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  endif()
endfunction()

# Makes each FILE.wgsl available to a target as "FILE.wgsl.hpp", which defines wgsl::FILE as its text.
function(widegrid_embed target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}")
  foreach(path IN LISTS ARGN)
    get_filename_component(name "${path}" NAME_WE)
    file(READ "${path}" text)
    if(EMSCRIPTEN)
      # Comments would be a twentieth of the download. Their lines stay.
      string(REGEX REPLACE "//[^\n]*" "//" text "${text}")
    endif()
    # Not inline: two targets may have shaders of one name, which the linker would merge.
    file(CONFIGURE OUTPUT "${folder}/${name}.wgsl.hpp" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace widegrid::wgsl {
constexpr std::string_view @name@ = R"wgsl(@text@)wgsl";
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

# Builds the folder src/NAME as the library widegrid_NAME. Of its folders `native` and `browser`, one is built.
function(widegrid_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.cpp")
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/native/")
  else()
    list(FILTER sources EXCLUDE REGEX "/src/${name}/browser/")
  endif()
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.wgsl")
  add_library(widegrid_${name} STATIC ${sources})
  set_target_properties(widegrid_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY WIDEGRID_LAYERS widegrid_${name})
  target_compile_features(widegrid_${name} PUBLIC cxx_std_23)
  target_include_directories(widegrid_${name}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(widegrid_${name} PUBLIC ${arg_USES})
  widegrid_warnings(widegrid_${name})
  widegrid_embed(widegrid_${name} ${shaders})
endfunction()
