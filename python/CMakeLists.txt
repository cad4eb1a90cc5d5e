find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind 2.12 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python package needs nanobind 2.12. Install it for ${Python_EXECUTABLE}, with pip or conda.")
endif()

# The package is put together in the build folder, from the module and links to the sources.
set(package "${PROJECT_BINARY_DIR}/python/widegrid")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/widegrid" widegrid/*.py widegrid/py.typed)
foreach(module IN LISTS modules)
  get_filename_component(folder "${package}/${module}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/widegrid/${module}" "${package}/${module}" SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
target_include_directories(_core PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(_core PRIVATE WIDEGRID_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE widegrid)
widegrid_warnings(_core)

nanobind_add_stub(python MODULE _core OUTPUT "${package}/_core.pyi" PYTHON_PATH "${package}" DEPENDS _core)
