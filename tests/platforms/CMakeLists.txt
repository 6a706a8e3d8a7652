# The runner and the C examples, built for one platform against the library that was installed for it.
cmake_minimum_required(VERSION 3.21)
project(wits-platforms LANGUAGES C)
find_package(wits REQUIRED)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(EMSCRIPTEN)
  set(CMAKE_EXECUTABLE_SUFFIX .cjs)
  # The objects are optimized already, and optimising the link takes long.
  add_link_options(-O0 -sNODERAWFS -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0)
endif()

# A host block is hashed, so the arena's floats must be as strict as the library's.
file(GLOB_RECURSE arena_sources CONFIGURE_DEPENDS ${root}/arena/*.c)
add_executable(platforms-runner runner.c bundle.c damage.c match.c numbers.c ${arena_sources})
set_source_files_properties(${arena_sources} PROPERTIES COMPILE_DEFINITIONS wits_step=step_in_odd_mode)
target_compile_options(platforms-runner PRIVATE -ffp-contract=off -fno-math-errno)
target_include_directories(platforms-runner PRIVATE ${root}/src ${root}/arena ${root}/arena/include)
target_link_libraries(platforms-runner PRIVATE wits::wits)

add_executable(wits-embed ${root}/examples/embed/embed.c)
target_link_libraries(wits-embed PRIVATE wits::wits)
if(TARGET wits::shared)
  add_executable(wits-embed-shared ${root}/examples/embed/embed.c)
  target_link_libraries(wits-embed-shared PRIVATE wits::shared)
endif()
