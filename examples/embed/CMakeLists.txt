add_executable(wits-embed embed.c)
wits_source(wits-embed)
target_link_libraries(wits-embed PRIVATE wits::wits)
