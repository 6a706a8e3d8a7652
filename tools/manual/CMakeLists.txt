# The man page and the shells' completion are made from what `wits --help` prints, so they cannot disagree with it.
set(outputs "")
foreach(form 1 bash fish zsh)
  set(writer ${CMAKE_CURRENT_SOURCE_DIR}/${form}.awk)
  if(form STREQUAL "1")
    set(writer ${CMAKE_CURRENT_SOURCE_DIR}/man.awk)
  endif()
  add_custom_command(OUTPUT wits.${form} DEPENDS wits-cli make.sh help.awk ${writer} VERBATIM
                     COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/make.sh $<TARGET_FILE:wits-cli> ${writer} wits.${form})
  list(APPEND outputs wits.${form})
endforeach()
add_custom_target(wits-manual ALL DEPENDS ${outputs})
