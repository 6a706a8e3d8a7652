# WebAssembly without threads, by the Emscripten that is on the PATH.
if(NOT WITS_EMSCRIPTEN_ROOT)
  function(wits_ask_emscripten variable)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(${variable} "${answer}" CACHE INTERNAL "")
  endfunction()
  wits_ask_emscripten(WITS_EMSCRIPTEN_ROOT em-config EMSCRIPTEN_ROOT)
  if(NOT WITS_EMSCRIPTEN_ROOT)
    message(FATAL_ERROR "Emscripten's em-config is not on the PATH. On Debian, install the package emscripten.")
  endif()
  wits_ask_emscripten(WITS_EMSCRIPTEN_LLVM em-config LLVM_ROOT)
  wits_ask_emscripten(WITS_EMSCRIPTEN_CLANG_VERSION em-config CLANG_ADD_VERSION)
  wits_ask_emscripten(WITS_EMSCRIPTEN_FLAGS emcc --cflags)
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WITS_EMSCRIPTEN_ROOT WITS_EMSCRIPTEN_LLVM
     WITS_EMSCRIPTEN_CLANG_VERSION WITS_EMSCRIPTEN_FLAGS)
include(${WITS_EMSCRIPTEN_ROOT}/cmake/Modules/Platform/Emscripten.cmake)

# emcc takes longer to start than most of these files take to compile, so it only links, and its Clang compiles with
# its flags. Position-independent code would be larger and slower, and nothing is linked dynamically.
find_program(WITS_EMSCRIPTEN_CLANG NAMES clang-${WITS_EMSCRIPTEN_CLANG_VERSION} clang PATHS ${WITS_EMSCRIPTEN_LLVM}
             NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(CMAKE_C_COMPILE_OBJECT "\"${WITS_EMSCRIPTEN_CLANG}\" ${WITS_EMSCRIPTEN_FLAGS} -mnontrapping-fptoint -msign-ext \
<DEFINES> <INCLUDES> <FLAGS> -fno-pic -o <OBJECT> -c <SOURCE>")

# Emscripten's own C library refuses to start a thread, and that is all that the library needs of it.
set(CMAKE_HAVE_LIBC_PTHREAD ON CACHE INTERNAL "")

# What every program that links the library needs: its handles are 64 bits wide, and its compiler recurses.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1048576")

# Debian's emcc needs modules that only Debian's Node.js looks for, and another may be first on the PATH.
if(EXISTS /usr/share/nodejs/acorn)
  set(CMAKE_C_LINKER_LAUNCHER ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)
endif()
