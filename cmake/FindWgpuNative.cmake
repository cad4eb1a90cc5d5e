# wgpu-native ships no CMake package. Point CMAKE_PREFIX_PATH or WgpuNative_ROOT at an unpacked release.
find_path(WgpuNative_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu)
find_library(WgpuNative_LIBRARY wgpu_native)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WgpuNative
  REQUIRED_VARS WgpuNative_LIBRARY WgpuNative_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Set WgpuNative_ROOT to a folder with wgpu-native 27 (include/, lib/), or use ./dev build.")

if(WgpuNative_FOUND AND NOT TARGET WgpuNative::WgpuNative)
  add_library(WgpuNative::WgpuNative SHARED IMPORTED)
  # Without NO_SONAME, the library's path at build time would be recorded in every program.
  set_target_properties(WgpuNative::WgpuNative PROPERTIES
    IMPORTED_LOCATION "${WgpuNative_LIBRARY}"
    IMPORTED_IMPLIB "${WgpuNative_LIBRARY}"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${WgpuNative_INCLUDE_DIR}")
endif()
