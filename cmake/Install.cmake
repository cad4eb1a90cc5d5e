# What `cmake --install` puts in a prefix: the headers, the layers, the command and the CMake package.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/widegrid")

get_property(layers GLOBAL PROPERTY WIDEGRID_LAYERS)
list(REMOVE_ITEM layers widegrid_window widegrid_mpi)
install(DIRECTORY include/widegrid TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS widegrid ${layers} EXPORT widegridTargets)
install(TARGETS widegrid_window EXPORT widegridWindowTargets)
install(EXPORT widegridTargets NAMESPACE widegrid:: DESTINATION "${package_folder}")
install(EXPORT widegridWindowTargets NAMESPACE widegrid:: DESTINATION "${package_folder}")

if(TARGET widegrid_mpi)
  install(TARGETS widegrid_mpi EXPORT widegridMpiTargets)
  install(EXPORT widegridMpiTargets NAMESPACE widegrid:: DESTINATION "${package_folder}")
endif()
if(TARGET widegrid_world)
  set_target_properties(widegrid_world PROPERTIES INSTALL_RPATH_USE_LINK_PATH TRUE)
  install(TARGETS widegrid_world DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
if(WIDEGRID_BUILD_CLI)
  set_target_properties(widegrid_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH TRUE)
  install(TARGETS widegrid_cli)
endif()

# The package looks for its dependencies where this build did, so that a user names only widegrid's prefix.
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST searched)
set(dependency_prefixes "")
foreach(folder IN LISTS CMAKE_PREFIX_PATH searched WgpuNative_ROOT ITEMS $ENV{WgpuNative_ROOT})
  file(REAL_PATH "${folder}" folder BASE_DIRECTORY "${CMAKE_BINARY_DIR}")
  list(APPEND dependency_prefixes "${folder}")
endforeach()
list(REMOVE_DUPLICATES dependency_prefixes)

# Each major version of fmt has its own symbols.
math(EXPR next_fmt "${fmt_VERSION_MAJOR} + 1")
configure_file(cmake/widegridConfig.cmake.in package/widegridConfig.cmake @ONLY)
write_basic_package_version_file(package/widegridConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/widegridConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/widegridConfigVersion.cmake"
  cmake/FindWgpuNative.cmake
  cmake/FindZip.cmake
  DESTINATION "${package_folder}")
