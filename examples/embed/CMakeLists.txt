cmake_minimum_required(VERSION 3.21)
project(embed C)

if(NOT TARGET wits::wits)
  find_package(wits REQUIRED)
endif()
add_executable(wits-embed embed.c)
target_link_libraries(wits-embed PRIVATE wits::wits)
