# Each tests/FOLDER/test_NAME.c is a cmocka program, and the test FOLDER.NAME. The other .c files of its folder, and
# those of support/, are linked into it.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support_sources})
wits_strict_c(test-support)
target_include_directories(test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test-support PUBLIC _POSIX_C_SOURCE=200809L SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WITS_PROGRAM="$<TARGET_FILE:wits-cli>" PROGRAMS="$<TARGET_FILE_DIR:wits-cli>")
target_link_libraries(test-support PUBLIC wits Threads::Threads PkgConfig::cmocka PkgConfig::jansson)

file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
foreach(program ${programs})
  cmake_path(GET program PARENT_PATH directory)
  cmake_path(GET directory FILENAME folder)
  cmake_path(GET program STEM stem)
  string(REGEX REPLACE "^test_" "${folder}." name ${stem})
  file(GLOB helpers CONFIGURE_DEPENDS ${directory}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")

  add_executable(${name} ${program} ${helpers})
  wits_strict_c(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test-support)
  if(folder STREQUAL "arena")
    target_sources(${name} PRIVATE nav/scene.c)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/arena)
    target_link_libraries(${name} PRIVATE wits-arena)
  endif()
  add_dependencies(${name} wits-cli wits-bench wits-embed)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
