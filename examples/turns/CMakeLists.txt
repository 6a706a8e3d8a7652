cmake_minimum_required(VERSION 3.21)
project(turns C)

if(NOT TARGET wits::wits)
  find_package(wits REQUIRED)
endif()
add_executable(wits-turns turns.c)
target_link_libraries(wits-turns PRIVATE wits::wits)

# The program holds lance.wits, as the items of an array.
file(READ lance.wits bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
file(CONFIGURE OUTPUT embedded/lance.wits.inc CONTENT "${bytes}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lance.wits)
target_include_directories(wits-turns PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
