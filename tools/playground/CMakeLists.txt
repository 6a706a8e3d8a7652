# The playground's module: the npm package's, with the arena and the debugger's breakpoints and edits.
# build.js does the rest.
add_library(wits-playground-match OBJECT match.c)
wits_source(wits-playground-match)
target_compile_definitions(wits-playground-match PUBLIC _POSIX_C_SOURCE=200809L)
target_include_directories(wits-playground-match PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(wits-playground-match PUBLIC wits-arena)

if(EMSCRIPTEN)
  add_executable(wits-playground ../debug/backlog.c ../debug/breakpoints.c ../debug/edit.c)
  wits_source(wits-playground)
  set_target_properties(wits-playground PROPERTIES OUTPUT_NAME wits-arena)
  target_link_libraries(wits-playground PRIVATE wits-playground-match wits-web)
  target_link_options(wits-playground PRIVATE -sFILESYSTEM=0)
endif()
