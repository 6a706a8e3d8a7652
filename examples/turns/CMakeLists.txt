add_executable(wits-turns turns.c)
wits_source(wits-turns)
wits_embed(wits-turns lance.wits)
target_link_libraries(wits-turns PRIVATE wits::wits)
