# The arena is a game like any other: it sees the public headers and nothing of src/.
file(GLOB_RECURSE arena_sources CONFIGURE_DEPENDS *.c)
add_library(wits-arena STATIC ${arena_sources})
wits_source(wits-arena)
target_include_directories(wits-arena PUBLIC include PRIVATE .)
target_link_libraries(wits-arena PUBLIC wits)
