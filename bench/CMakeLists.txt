# Recast and Detour, which only the benchmark and one test link.
find_path(recast_headers Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
add_library(wits-peer STATIC peer/peer.cpp)
wits_source(wits-peer)
target_include_directories(wits-peer SYSTEM PUBLIC ${recast_headers})
target_include_directories(wits-peer INTERFACE .)
target_link_libraries(wits-peer PUBLIC wits Recast Detour DetourCrowd)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(wits-bench ${bench_sources})
wits_source(wits-bench)
wits_embed(wits-bench soldier.wits)
wits_embed(wits-bench perception.wits)
target_link_libraries(wits-bench PRIVATE wits wits-arena wits-peer wits-readers)
