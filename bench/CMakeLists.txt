# Recast and Detour, which only the benchmark and one test link.
find_path(recast_headers Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
add_library(wits-peer STATIC peer/peer.cpp)
wits_source(wits-peer)
target_include_directories(wits-peer SYSTEM PUBLIC ${recast_headers})
target_include_directories(wits-peer INTERFACE .)
target_link_libraries(wits-peer PUBLIC wits Recast Detour DetourCrowd)

# Levels and tables are read as the command line reads them.
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
set(reader_sources cli.c files.c geometry.c mesh_source.c table.c)
list(TRANSFORM reader_sources PREPEND ${PROJECT_SOURCE_DIR}/tools/cli/)
add_library(wits-readers STATIC ${reader_sources})
wits_source(wits-readers)
target_compile_definitions(wits-readers PUBLIC _POSIX_C_SOURCE=200809L)
target_include_directories(wits-readers PRIVATE ${PROJECT_SOURCE_DIR}/src INTERFACE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(wits-readers PUBLIC wits PkgConfig::jansson PRIVATE PkgConfig::assimp)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(wits-bench ${bench_sources})
wits_source(wits-bench)
wits_embed(wits-bench soldier.wits)
wits_embed(wits-bench perception.wits)
target_link_libraries(wits-bench PRIVATE wits wits-arena wits-peer wits-readers)
