cmake_minimum_required(VERSION 3.21)
project(stealth C)

if(NOT TARGET wits::wits)
  find_package(wits REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

add_executable(stealth main.c minds.c game.c level.c draw.c)
target_link_libraries(stealth PRIVATE wits::wits SDL2::SDL2 $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main>
                      $<$<BOOL:${UNIX}>:m>)
