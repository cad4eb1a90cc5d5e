# The JavaScript package's engine: the library behind one function, as an ES module and its wasm file.
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
add_executable(widegrid_engine ${sources})
target_include_directories(widegrid_engine PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(widegrid_engine PRIVATE widegrid::widegrid)
widegrid_warnings(widegrid_engine)
target_link_options(widegrid_engine PRIVATE
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sINCOMING_MODULE_JS_API=[]
  -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2)
if(WIDEGRID_JSPI)
  set_target_properties(widegrid_engine PROPERTIES OUTPUT_NAME engine-jspi)
else()
  set_target_properties(widegrid_engine PROPERTIES OUTPUT_NAME engine-asyncify)
  # These never wait, so they need not be made resumable.
  target_link_options(widegrid_engine PRIVATE "-sASYNCIFY_REMOVE=widegrid::lang::*,widegrid::codegen::*,fmt::*")
endif()

# A native test's program, built as a user would build it. tests/web runs it.
add_executable(consumer_heat EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/tests/install/consumer/heat.cpp")
target_link_libraries(consumer_heat PRIVATE widegrid::widegrid widegrid::window)
