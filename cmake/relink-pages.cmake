# Included by `cmake --install`, to give the manual links that hold where it is installed.

# `headers` is the installed include folder, as seen from `to`.
function(wits_relink_pages from to headers)
  file(GLOB pages "${from}/*.md")
  foreach(page IN LISTS pages)
    file(READ "${page}" text)
    string(REPLACE "](../include/" "](${headers}/" text "${text}")
    # These folders are not installed, so a link to them becomes a mention.
    while(text MATCHES "\\[([^][]*)\\]\\(\\.\\./((arena|bench|bindings|cmake|scripts|src|tests|tools)/[^)]*)\\)")
      set(mention "`${CMAKE_MATCH_2}` in the source")
      string(REPLACE "`" "" label "${CMAKE_MATCH_1}")
      string(FIND "${CMAKE_MATCH_2}" "${label}" label_in_path)
      if(label_in_path EQUAL -1)
        set(mention "${CMAKE_MATCH_1} (${mention})")
      endif()
      string(REPLACE "${CMAKE_MATCH_0}" "${mention}" text "${text}")
    endwhile()
    cmake_path(GET page FILENAME name)
    file(WRITE "${to}/${name}" "${text}")
  endforeach()
endfunction()
